"""Reads a ranked set, a page at a time or all at once."""

import re

from landlord.errors import invalid
from landlord.store import Key, Store

_TOKEN = re.compile(r"([0-9a-f.]{1,64})_(-?[0-9]{1,20}(?:\.[0-9]{1,30})?(?:e-[0-9]{1,3})?)")


def page_size(asked: int, default: int = 20, largest: int = 100) -> int:
    if asked < 0:
        raise invalid(f"page_size must not be negative, and is {asked}")
    return min(asked or default, largest)


async def read_page(
    store: Store, key: Key, size: int, token: str
) -> tuple[list[tuple[str, float]], str]:
    """Returns one page of members with their scores, and the token of the next page."""
    size, match = page_size(size), _TOKEN.fullmatch(token)
    if token and not match:
        raise invalid("page_token is not one that this call returned")
    page = await store.ranked(key, size + 1, (match[1], float(match[2])) if match else None)
    return page[:size], "{}_{!r}".format(*page[size - 1]) if len(page) > size else ""


async def read_all(store: Store, key: Key) -> list[tuple[str, float]]:
    count = await store.count(key)
    return await store.ranked(key, count) if count else []
