"""The production store: Redis 7 or later, standalone, behind Sentinel, or as a Cluster.

It speaks to Redis through hiredis alone. A durable reply must be held for a `WAIT` on the very
connection that wrote, and a resent commit must know that it is resent, and a general client's
pool hides both.
"""

from landlord.store.redis.store import RedisStore

__all__ = ["RedisStore"]
