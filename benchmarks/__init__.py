"""Measures Landlord War beside its peers, in one run. `scripts/bench` runs it."""
