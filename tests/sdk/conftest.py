from tests.sdk.network import connect, serve, target

__all__ = ["connect", "serve", "target"]
