"""What every page must pass, the extension's too."""

from axe_playwright_python.base import AXE_SCRIPT

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 320, "height": 640}
# The whole report is slow to carry out of the browser, so only the faults leave it.
_FAULTS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.flatMap((rule) => rule.nodes.map((node) => [rule.id, node.html]));
}"""
_CUT_OFF = "[...document.querySelectorAll('.scroll')].some(it => it.scrollWidth > it.clientWidth)"


def assert_usable(page, wide=DESKTOP, narrow=PHONE):
    """No fault that axe knows, and no sideways scrolling, in light and in dark."""
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    session = page.context.new_cdp_session(page)  # An extension's page refuses eval.
    session.send("Runtime.evaluate", {"expression": AXE_SCRIPT})
    for scheme, size in (("light", wide), ("dark", narrow)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        faults = page.evaluate(_FAULTS)
        assert not faults, (page.url, faults)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], page.url
        assert not page.evaluate(_CUT_OFF), page.url
    session.detach()
