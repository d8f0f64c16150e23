"""The page as an app on a phone's home screen, where it has no browser's bar."""

import json
import struct
from urllib.parse import urljoin

from playwright.sync_api import expect

from tests.web import crowded
from tests.web.scenarios import stage

_LOAD = """async url => {
  const answer = await fetch(url);
  const head = new Uint8Array(await answer.arrayBuffer()).slice(0, 24);
  return [answer.headers.get("content-type"), [...head]];
}"""


def png_size(page, url):
    kind, head = page.evaluate(_LOAD, url)
    assert (kind, bytes(head[1:4])) == ("image/png", b"PNG")
    return "{}x{}".format(*struct.unpack(">2I", bytes(head[16:])))


def test_the_browser_accepts_the_manifest_in_each_language(ann):
    page = ann.page
    devtools = ann.context.new_cdp_session(page)
    for name, other_language in [("Landlord War", "中文"), ("斗地主", "English")]:
        expect(page).to_have_title(name)
        found = devtools.send("Page.getAppManifest")
        manifest = json.loads(found["data"])
        assert found["errors"] == []
        assert (manifest["name"], manifest["display"]) == (name, "standalone")
        # A proxy may serve the page under any path.
        assert "/" not in manifest["start_url"] + manifest["scope"]
        for icon in manifest["icons"]:
            assert "/" not in icon["src"]
            assert png_size(page, urljoin(found["url"], icon["src"])) == icon["sizes"]
        assert "maskable" in [icon.get("purpose") for icon in manifest["icons"]]
        ann.press(other_language)
    assert png_size(page, page.get_attribute("[rel=apple-touch-icon]", "href")) == "180x180"
    devtools.detach()


def test_back_stays_in_the_page_and_a_table_keeps_clear_of_a_notch(visit):
    ann = visit(guest="Ann", opens=False, viewport={"width": 844, "height": 390})
    page = ann.page
    ann.open("weaknesses")
    ann.follow("Profile")
    expect(ann.button("Rename")).to_be_visible()
    ann.press("Back")
    ann.sees("Your weaknesses")
    ann.press("Back")
    expect(page.locator(".hero")).to_be_visible()

    stage(ann, crowded.game(0, 5, 5))
    # Not every Chromium can emulate a notch, so the page's own variables stand for one.
    insets = "--safe-left: 47px; --safe-right: 47px; --safe-bottom: 21px"
    page.evaluate("insets => document.documentElement.style.cssText = insets", insets)
    assert page.locator(".screen").bounding_box() == {"x": 47, "y": 0, "width": 750, "height": 369}
    assert ann.overflowing() == []
