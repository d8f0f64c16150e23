import gc

import pytest

from harness.processes import Serve
from landlord_clients.terminal.words import language
from tests.support.folder_scope import shared_in_folder


def _serve(tmp_path_factory):
    flags = ("--house-delay", 0, "--quick-match-wait", 0, "--bot-timeout", 60)
    return Serve(tmp_path_factory.mktemp("server"), *flags)


@pytest.fixture
def server(tmp_path_factory):
    return shared_in_folder(_serve, tmp_path_factory).target


@pytest.fixture(scope="module", autouse=True)
def rare_garbage_collection():
    """Textual makes so many objects that the usual collections would take a seventh of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def fresh_user(tmp_path, monkeypatch):
    monkeypatch.setenv("LANDLORD_LOGINS", str(tmp_path / "logins"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)
    yield
    language.set_language("en")
