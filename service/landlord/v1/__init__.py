"""The API: stubs generated from the protos, conversions to the rules' values, and record files."""
