"""The menu and everything behind it, for either front end."""
