"""Looks up the API's enum values by their short names, such as `"skilled"`."""

from typing import Any


def enum_number(enum: Any, name: str) -> Any:
    """Returns the value with this short name. Raises `ValueError`, listing the valid names."""
    unspecified, *values = enum.DESCRIPTOR.values
    prefix = unspecified.name.removesuffix("UNSPECIFIED")
    numbers = {value.name.removeprefix(prefix).lower(): value.number for value in values}
    if name not in numbers:
        what = prefix.replace("_", " ").lower()
        raise ValueError(f"there is no {what}{name!r}: choose {', '.join(numbers)}")
    return numbers[name]
