import pytest

from harness.processes import Serve
from tests.support.engine import ADMIN_KEY
from tests.support.folder_scope import shared_in_folder
from tests.web.visitor import LAN_NAME, Visitor, chromium

PROMPT_BOTS = ("--house-delay", 0, "--quick-match-wait", 0)
# However slow the machine, a deal has the browser's nonce.
PATIENT_DEALS = ("--nonce-time", 60)
# The same layout with fewer pixels, for what is painted after all.
USUAL = {"locale": "en-GB", "device_scale_factor": 0.25}


def _serve(tmp_path_factory):
    flags = (*PROMPT_BOTS, *PATIENT_DEALS, "--cors-origins", "*", "--admin-key", ADMIN_KEY)
    return Serve(tmp_path_factory.mktemp("server"), *flags)


@pytest.fixture
def server(tmp_path_factory):
    return shared_in_folder(_serve, tmp_path_factory)


@pytest.fixture
def visit(server):
    """Opens the page, by default at an insecure address. Keywords are Playwright's."""
    visitors = []

    def visit(url=None, **options):
        url = url or server.url.replace("127.0.0.1", LAN_NAME)
        # Playwright's event loop must be gone before another folder's asynchronous tests run.
        visitors.append(Visitor(shared_in_folder(chromium), url, **USUAL | options))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def ann(visit):
    return visit().sign_in("Ann")
