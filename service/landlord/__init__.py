"""The Landlord War engine: the rules of Dou Dizhu, and the service that applies them."""
