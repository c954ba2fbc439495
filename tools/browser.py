"""Drives the Chromium on PATH, for the console's tests and its benchmark."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

# This selector matches once a page has its heading and none of its parts is still loading.
_SHOWN = "main:has(h1):not(:has([aria-busy=true]))"


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    path = shutil.which("chromium")
    if path is None:
        raise OSError("chromium is not on PATH; on Debian, `apt-get install chromium`")
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--disable-quic", "--no-proxy-server", *flags]
        with closing(playwright.chromium.launch(executable_path=path, args=arguments)) as browser:
            yield browser


def visit(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector(_SHOWN)


def sign_in(page: Page, url: str, token: str) -> None:
    visit(page, f"{url}/sign-in")
    page.keyboard.type(token)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{url}/")
    page.wait_for_selector(_SHOWN)
