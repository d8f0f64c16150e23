"""The API's methods, described once for every transport.

A servicer has a coroutine for each unary method and an async generator for each stream. It
takes the request and who is calling, and refuses by raising `RefusedError`. A table's stream yields
one `Outbox`, which then makes the responses.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from google.protobuf import descriptor_pool
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

F = TypeVar("F", bound=Callable[..., Any])


class Access(Enum):
    PLAYER = auto()
    """The default. The handler gets a `Caller`."""
    PLAYER_WITH_ADDRESS = auto()
    """The handler gets a `Caller` whose `address` is set."""
    PLAYER_OR_OPERATOR = auto()
    """The handler gets a `Caller`, which for the admin key is `OPERATOR`."""
    ANYONE = auto()
    """The handler gets the caller's address."""
    OPERATOR = auto()
    """The bearer token must be the admin key. The handler gets the caller's address."""


def open_to(access: Access) -> Callable[[F], F]:
    def mark(handler: F) -> F:
        handler.__dict__["access"] = access
        return handler

    return mark


def unmetered(handler: F) -> F:
    """Exempts a method from the limit on CPU time. It must have a limit of its own."""
    handler.__dict__["is_metered"] = False
    return handler


class Method(NamedTuple):
    descriptor: MethodDescriptor
    path: str
    request_type: type[Message]
    response_type: type[Message]
    access: Access
    is_metered: bool
    handler: Callable[[Any, Any], Any]


def methods_of(name: str, servicer: object) -> list[Method]:
    """Returns the service's methods. A servicer that lacks one fails here, at start-up."""
    service = descriptor_pool.Default().FindServiceByName(f"landlord.v1.{name}")
    methods = []
    for descriptor in service.methods:
        handler = getattr(servicer, descriptor.name)
        methods.append(
            Method(
                descriptor,
                f"/{service.full_name}/{descriptor.name}",
                GetMessageClass(descriptor.input_type),
                GetMessageClass(descriptor.output_type),
                getattr(handler, "access", Access.PLAYER),
                getattr(handler, "is_metered", True),
                handler,
            )
        )
    return methods
