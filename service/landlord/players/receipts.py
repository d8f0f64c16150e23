"""Recognises a repeated request by the latest idempotency keys that a document keeps."""

from collections.abc import MutableSequence

from landlord.tables.identity import OPERATOR

_KEPT = 16


def operator_receipt(action: str, request_id: str) -> bytes:
    return OPERATOR.receipt(action, request_id)


def note_receipt(receipts: MutableSequence[bytes], receipt: bytes) -> bool:
    """Records the key, and returns whether it is new. An empty key is always new."""
    if receipt in receipts:
        return False
    if receipt:
        receipts.append(receipt)
        del receipts[:-_KEPT]
    return True
