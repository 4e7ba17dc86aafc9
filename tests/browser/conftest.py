import functools
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser.built_site import site  # noqa: F401
from playwright.sync_api import sync_playwright


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def origin(site):  # noqa: F811
    """The address of the built site, ending in a slash."""
    handler = functools.partial(QuietHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def addresses(site, origin):  # noqa: F811
    """Every page of the built site."""
    paths = sorted(path.relative_to(site).as_posix() for path in site.rglob("index.html"))
    assert "worked-match/index.html" in paths
    return [origin + path.removesuffix("index.html") for path in paths]


# Not for the whole session: Playwright's event loop would get in the way of other tests.
@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    path = path or shutil.which("google-chrome")
    assert path, "the browser tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_tab(chromium, origin):
    """Opens tabs. A tab's `faults` are its errors and its failed or outside requests."""

    def open_one(width=1280, **options):
        tab = chromium.new_page(viewport={"width": width, "height": 720}, **options)
        tab.faults = faults = []

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        tab.context.route(lambda url: not url.startswith((origin, "file:")), refuse)
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        return tab

    yield open_one
    for context in chromium.contexts:
        context.close()
