"""The API: stubs generated from the protos, and `convert` between them and the rules."""
