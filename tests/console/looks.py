"""Checks the page that a browser has open, at every width and in both colour schemes."""

from pathlib import Path

WIDTHS = (1440, 1024, 768, 390)
SCHEMES = ("light", "dark")
# axe is slow, so its second run has only the rules that a scheme or a width can break.
VISUAL_RULES = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
AUDITS = {(1440, "light"): {}, (390, "dark"): {"runOnly": VISUAL_RULES}}
FAULTS = Path(__file__).with_name("faults.js").read_text()
_REDRAWN = "new Promise((done) => requestAnimationFrame(done))"
_AUDIT = """(options) => axe.run({...options, preload: false, resultTypes: ["violations"]})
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
            if (width, scheme) in AUDITS:
                found[width, scheme] += page.evaluate(_AUDIT, AUDITS[width, scheme])
                if screenshots:
                    page.screenshot(path=f"{screenshots}-{width}-{scheme}.png", full_page=True)
    return {where: each for where, each in found.items() if each}
