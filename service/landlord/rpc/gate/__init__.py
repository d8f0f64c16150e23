"""The checks that every call passes: authentication, rate limits, decoding and error mapping."""
