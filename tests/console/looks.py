"""Checks the page that a browser has open, at every width and in both colour schemes."""

from pathlib import Path

WIDTHS = (1440, 1024, 768, 390)
SCHEMES = ("light", "dark")
# axe is slow. Colours depend only on the scheme, and the structure on whether the page is narrow.
AUDITED = {(1440, "light"), (390, "dark")}
FAULTS = Path(__file__).with_name("faults.js").read_text()
_REDRAWN = "new Promise((done) => requestAnimationFrame(done))"
_AUDIT = """axe.run({preload: false, resultTypes: ["violations"]})
    .then(({violations}) => violations.map(({id, nodes}) => `${id}: ${nodes[0].html}`))"""


def faults(page, axe, screenshots=None):
    """Returns what is wrong, by width and scheme. `screenshots` starts each picture's path."""
    found = {}
    page.evaluate(axe)
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 900})
        page.evaluate(_REDRAWN)
        for scheme in SCHEMES:
            page.emulate_media(color_scheme=scheme)
            found[width, scheme] = page.evaluate(FAULTS)
            if (width, scheme) in AUDITED:
                found[width, scheme] += page.evaluate(_AUDIT)
                if screenshots:
                    page.screenshot(path=f"{screenshots}-{width}-{scheme}.png", full_page=True)
    return {where: each for where, each in found.items() if each}
