"""House bots, which the server seats: asking the bot service for moves, and making them."""
