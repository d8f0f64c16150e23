"""Recognises a repeated request by the latest idempotency keys that a document keeps."""

from collections.abc import MutableSequence

from landlord.tables.identity import OPERATOR

_KEPT_KEYS = 16


def operator_request_key(action: str, request_id: str) -> bytes:
    return OPERATOR.idempotency_key(action, request_id)


def note_request(idempotency_keys: MutableSequence[bytes], idempotency_key: bytes) -> bool:
    """Records the key, and returns whether it is new. An empty key is always new."""
    if idempotency_key in idempotency_keys:
        return False
    if idempotency_key:
        idempotency_keys.append(idempotency_key)
        del idempotency_keys[:-_KEPT_KEYS]
    return True
