"""Reference clients for Landlord War: the SDK, bots, the terminal game and the load tool."""
