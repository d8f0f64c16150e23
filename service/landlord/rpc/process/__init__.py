"""What a server process needs: ports, logs, metrics and the link to the bot service."""
