"""Makes each viewer's view of a table, and sends updates to the streams that watch it."""
