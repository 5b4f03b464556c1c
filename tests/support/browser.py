"""A Chromium page that fails the test on a script error, a CSP violation or a non-local request."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@contextmanager
def launch_chromium():
    if not (executable_path := shutil.which(os.environ.get("ARGXAI_CHROMIUM", "chromium"))):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable_path, args=["--disable-quic"])


@contextmanager
def open_page(browser, url, width=1500, height=1000):
    errors = []
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        allowed_prefixes = ("http://127.0.0.1:", "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(allowed_prefixes) or errors.append(request.url))
        page.goto(url)
        yield page
    assert errors == []
