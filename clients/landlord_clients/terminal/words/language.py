"""Keeps the current language, and translates text into it.

The code contains the English text. `chinese.toml` maps each English text to its translation.
"""

import ctypes
import locale
import os
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["en", "zh"]

_current: Language = "en"


def locale_language() -> Language:
    return "zh" if _locale_name().lower().startswith("zh") else "en"


def _locale_name() -> str:
    """Returns a locale such as `zh_CN`, from the environment or Windows's display language."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if name := os.environ.get(variable):
            return name
    if sys.platform == "win32":
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""


def current_language() -> Language:
    return _current


def set_language(language: Language) -> None:
    global _current
    _current = language


def switch() -> None:
    set_language("zh" if _current == "en" else "en")


def other_name() -> str:
    """Returns the name of the language that `switch` would select, written in that language."""
    return "中文" if _current == "en" else "English"


def _(english: str, **values: object) -> str:
    """Translates English text into the current language, and fills in its `{placeholders}`."""
    return (chinese().get(english, english) if _current == "zh" else english).format(**values)


@cache
def chinese() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("chinese.toml").read_text("utf-8"))
