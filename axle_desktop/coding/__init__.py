"""Working with free text: sampling, coding, reconciling, and reviewing it for release."""
