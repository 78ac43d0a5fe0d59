"""The analyst's pages: results, exclusions and exports."""
