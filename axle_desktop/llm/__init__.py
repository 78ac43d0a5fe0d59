"""Language models on this computer: getting them, and running one in a worker process."""
