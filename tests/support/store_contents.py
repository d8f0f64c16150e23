"""Reads and rolls back what a store holds, without going through the engine."""

import redis


def stored_kinds(engine, url):
    """Returns the kinds of document and ranked set in the store. `url` is `None` for SQLite."""
    if url:
        with redis.Redis.from_url(url, decode_responses=True) as client:
            return {key.split(":")[3] for key in client.scan_iter() if not key.endswith(":due")}
    query = "SELECT kind FROM documents UNION SELECT kind FROM rankings"
    return {kind for (kind,) in engine.store._database.execute(query)}


def stored_bytes(engine, url):
    """Returns the store's keys, documents and logs as one string of bytes, for searching."""
    if not url:
        tables = ("documents", "entries", "rankings")
        rows = [engine.store._database.execute(f"SELECT * FROM {name}") for name in tables]
        return repr([table.fetchall() for table in rows]).encode()
    with redis.Redis.from_url(url) as client:
        keys = list(client.scan_iter())
        logs = [entry for key in keys if b":log:" in key for entry in client.lrange(key, 0, -1)]
        return b" ".join(keys + logs + [client.get(key) for key in keys if b":doc:" in key])


def save_redis_keys(url, pattern="*"):
    """Returns a function that puts the matching keys back as they are now."""
    with redis.Redis.from_url(url) as client:
        dumps = {key: client.dump(key) for key in client.keys(pattern)}

    def roll_back():
        with redis.Redis.from_url(url) as client:
            client.delete(*client.keys(pattern))
            for key, dump in dumps.items():
                client.restore(key, 0, dump)

    return roll_back
