"""One thin class for each service of the API. It reads the request and calls the engine."""
