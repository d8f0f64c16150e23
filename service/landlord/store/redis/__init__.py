"""The production store: Redis 7 or later, standalone, behind Sentinel, or as a Cluster."""

from landlord.store.redis.store import RedisStore

__all__ = ["RedisStore"]
