"""Accessible names, roles and selectors, held against Chromium's own tree and the W3C's cases."""

import json

import pytest
from playwright.sync_api import sync_playwright

from crawler.extraction import extract
from crawler.records import Placement
from crawler.rendering.chromium import launch_options
from tests.support.rendering import ORIGIN, png, read

CASES = """
<img src=a.png alt="  Rye   loaf "><img src=a.png><img src=a.png title=Rye><img src=a.png alt="">
<img src=a.png alt=Rye title="Baked daily"><img src=a.png alt=Rye aria-label=Spelt>
<img src=a.png alt=Rye aria-label=" "><img src=a.png alt="" aria-label=Spelt>
<img src=a.png alt=Rye aria-labelledby="absent"><img src=a.png alt=Rye aria-describedby=one>
<img src=a.png id=self alt=Rye aria-labelledby="one self two">
<img src=a.png role=none alt=Rye><img src=a.png role=none tabindex=0 alt=Rye>
<p id=one>Fresh <b>br</b>ead<span hidden>never</span></p>
<div id=two hidden><p>to</p><p>day <img src=a.png alt=only></p></div>
<div aria-hidden=true><img src=a.png alt=Rye></div><div inert><img src=a.png alt=Rye></div>
<details><summary><img src=a.png alt=Open></summary><img src=a.png alt=Folded></details>
<a href=/><img src=a.png alt=Rye>loaf<span style="display:none">no</span><div>now</div></a>
<a href=/ title=Home><img src=a.png alt=""></a><a href=/ aria-label=Home><img src=a.png alt=Rye></a>
<a href=/><img src=a.png alt=Rye aria-hidden=true></a><a href=/><img src=a.png title=Rye></a>
<a href=/><img src=a.png alt=""><span style="position:absolute;left:-9999px">Basket</span></a>
<a href=/><svg width=20 height=20><title>Search</title><circle r=9 /></svg></a>
<button><span aria-label=Close><img src=a.png alt=X></span></button>
<svg role=img><title>Map</title><desc>Two streets</desc><circle r=9 /></svg>
<svg role=img><text y=20>Words</text></svg>
<div role=img aria-label=Stars style="background:url(a.png);height:9px"></div>
<input type=image src=a.png alt=Search><input type=image src=a.png title=Search>
<a href=/><img src=a.png alt="" title=Home></a><a href=/><img src=a.png alt=" " title=Home></a>
<figure><img src=a.png><figcaption>Our oven</figcaption></figure>
<label for=go>Find</label><input type=image id=go src=a.png>
<img src=a.png alt=Town usemap=#m><map name=m><area href=/ coords=0,0,9,9 alt=Shop></map>
"""


@pytest.fixture(scope="module")
def chromium_s_view():
    """For a selector, Chromium's name and description of that element; None if it ignores it."""

    def answer(route):
        if route.request.url.endswith(".png"):
            route.fulfill(body=png())
        else:
            route.fulfill(body=CASES, content_type="text/html")

    with sync_playwright() as driver, driver.chromium.launch(**launch_options()) as browser:
        page = browser.new_page()
        page.route("**/*", answer)
        page.goto(ORIGIN)
        session = page.context.new_cdp_session(page)
        session.send("Accessibility.enable")

        def view(selector, step=""):
            assert page.locator(selector).count() == 1, selector
            expression = f"document.querySelector({json.dumps(selector)}){step}"
            handle = session.send("Runtime.evaluate", {"expression": expression})["result"]
            options = {"objectId": handle["objectId"], "fetchRelatives": False}
            node = session.send("Accessibility.getPartialAXTree", options)["nodes"][0]
            said = (node.get(key, {}).get("value", "") for key in ("name", "description"))
            return None if node["ignored"] else tuple(" ".join(text.split()) for text in said)

        views = {}
        for use in read(CASES).page.images:
            control = use.control and view(use.selector, ".closest('a, button, input, area')")
            views[use.selector] = view(use.selector), control
    return views


def is_ignored(use):
    return use.hidden or (use.role == "presentation" and not use.description)


def test_names_and_descriptions_are_chromium_s(chromium_s_view):
    uses = read(CASES).page.images
    ours = {use.selector: None if is_ignored(use) else (use.name, use.description) for use in uses}

    assert len(uses) == 37
    assert ours == {selector: own for selector, (own, _) in chromium_s_view.items()}


def test_the_names_of_links_and_buttons_are_chromium_s(chromium_s_view):
    ours = {use.selector: use.control.name for use in read(CASES).page.images if use.control}

    assert ours == {key: control[0] for key, (_, control) in chromium_s_view.items() if control}


def is_nameless(use, *roles):
    return not use.hidden and not use.name and use.role in roles


FAILS = {
    "23a2a8": lambda use: use.placement in ("img", "role-img") and is_nameless(use, "img"),
    "59796f": lambda use: use.placement is Placement.IMAGE_BUTTON and is_nameless(use, "button"),
    "7d6734": lambda use: is_nameless(use, "img", "graphics-document", "graphics-symbol"),
    "8fc3b6": lambda use: use.placement is Placement.OBJECT and is_nameless(use, ""),
    "c487ae": lambda use: use.control and not (use.control.hidden or use.control.name),
}


def test_the_w3c_s_cases_can_be_decided_from_the_records(shared_data):
    cases = json.loads((shared_data / "act" / "expected.json").read_text())
    cases = [case for case in cases if case["rule"] in FAILS]
    raised = set()
    for case in cases:
        page = extract((shared_data / "act" / case["page"]).read_bytes(), f"{ORIGIN}/").page
        if any(map(FAILS[case["rule"]], page.images)):
            raised.add(case["page"])

    assert len(cases) > 70
    assert raised == {case["page"] for case in cases if case["outcome"] == "failed"}
