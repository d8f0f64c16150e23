"""Tools for people who write or train Dou Dizhu agents. docs/research.md is the manual.

Each name is imported when it is first used, since some compile code or need the extra `research`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from landlord_clients.ai.sim.batch import BatchEnv, observe
    from landlord_clients.research.conversions import (
        from_botzone,
        from_douzero,
        from_rlcard,
        to_botzone,
        to_douzero,
        to_rlcard,
    )
    from landlord_clients.research.environment import env
    from landlord_clients.research.training_data import decisions

__all__ = [
    "BatchEnv",
    "decisions",
    "env",
    "from_botzone",
    "from_douzero",
    "from_rlcard",
    "observe",
    "to_botzone",
    "to_douzero",
    "to_rlcard",
]

_NAMES_BY_MODULE = {
    "ai.sim.batch": ("BatchEnv", "observe"),
    "research.conversions": (
        "from_botzone",
        "from_douzero",
        "from_rlcard",
        "to_botzone",
        "to_douzero",
        "to_rlcard",
    ),
    "research.environment": ("env",),
    "research.training_data": ("decisions",),
}


def __getattr__(name: str) -> object:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"landlord_clients.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
