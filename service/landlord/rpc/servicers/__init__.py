"""One thin class for each service of the API."""
