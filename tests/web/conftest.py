import json
from collections import defaultdict
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from harness.processes import Serve
from harness.waiting import PATIENCE
from tests.support.engine import ADMIN_KEY
from tests.support.folder_scope import shared_in_folder
from tests.web.visitor import LAN_NAME, Profile, Visitor, chromium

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


@contextmanager
def _spare_profiles():
    yield defaultdict(list)


@pytest.fixture
def visit(server):
    """Opens the page, by default at an insecure address. Other keywords are Playwright's.

    With `guest`, a new guest of that name is already signed in. `opens=False` leaves it to `stage`
    to load the page. A test that changes the clock or the network must pass `reusable=False`.
    """
    site, spares = server.url.replace("127.0.0.1", LAN_NAME), shared_in_folder(_spare_profiles)
    visitors, used = [], []

    def visit(url=site, guest=None, opens=True, reusable=True, **options):
        spare = spares[repr(options)] if reusable and url.startswith(site) else None
        # Playwright's event loop must be gone before another folder's asynchronous tests run.
        browser = shared_in_folder(chromium)
        profile = spare.pop() if spare else Profile(browser, site, **USUAL | options)
        used.append((profile, spare))
        if guest:
            profile.save_login(**_sign_in(server, guest))
        visitors.append(Visitor(profile, url, opens))
        return visitors[-1]

    yield visit
    for visitor in visitors:
        visitor.stop_listening()
    for profile, spare in reversed(used):
        if spare is None:
            profile.context.close()
        else:
            profile.clear()
            spare.append(profile)
    assert [fault for visitor in visitors for fault in visitor.faults] == []


def _sign_in(server, name):
    body, headers = json.dumps({"name": name}).encode(), {"content-type": "application/json"}
    request = Request(f"{server.url}landlord.v1.PlayerService/SignIn", body, headers)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as response:
        return json.load(response)


@pytest.fixture
def ann(visit):
    return visit(guest="Ann")
