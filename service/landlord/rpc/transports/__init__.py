"""The transports: gRPC on one port, and Connect, gRPC-Web and WebSocket on another."""

REQUEST_SECONDS = 10
"""How long a client has to send a whole request, once it has connected or begun one."""
