"""Runs the engine as a process: ports, workers, logs, metrics and the link to the bot service."""
