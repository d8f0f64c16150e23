"""`landlord play`: two front ends, `plain` and `screen`, that draw the same `modes`."""
