"""Version 1 of the stored formats, generated from protos/landlord/formats/v1."""
