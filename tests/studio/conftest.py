"""`studio(path)` serves a project; `page` is a tab in Chromium, then in Firefox, that must log no error."""

import json
import shutil
import threading
import urllib.error
import urllib.request

import pytest

from bt.studio.project import Project
from bt.studio.server import Studio
from tools.browsers import BROWSERS, launch


class Client:
    def __init__(self, address):
        self.address = address
        self.origin, self.token = address.split("/?token=")

    def send(self, path, body=None, **headers):
        """The status and the text."""
        request = urllib.request.Request(self.origin + path, body, headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    def ask(self, route, /, **request):
        """As the front end does. A refusal raises `ValueError`."""
        status, text = self.send(f"/api/{route}", json.dumps(request).encode(), Authorization=f"Bearer {self.token}")
        assert status in (200, 400), text
        if status == 400:
            raise ValueError(text)
        return json.loads(text)


@pytest.fixture
def studio():
    running = []

    def start(path):
        server = Studio(Project(path))
        running.append((server, thread := threading.Thread(target=server.run, daemon=True)))
        thread.start()
        return Client(server.address)

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    """For a module only: while Playwright runs, no other event loop can."""
    if not any(map(shutil.which, BROWSERS[request.param])):
        pytest.skip(f"put {request.param} on the PATH")
    with launch(request.param) as browser:
        yield browser


@pytest.fixture
def page(browser, studio):
    page, errors = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.set_default_timeout(30_000)
    page.on("pageerror", lambda error: errors.append(str(error)))
    yield page
    seen = errors[:]  # closing cuts off any request under way
    page.close()
    assert not seen
