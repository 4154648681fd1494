"""The page in Firefox and WebKit, as Debian packages them.

Playwright drives only its own builds of those, so each gets the few lines of WebDriver that it
needs: over Marionette for Firefox, and over HTTP for WebKitGTK.
"""

import http.client
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, closing, suppress

import pytest

PATIENCE = 60  # Seconds

FIREFOX_SETTINGS = {"marionette.port": 0, "network.dns.disabled": True}


def soon(attempt):
    """What the attempt gives, once that is something."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise TimeoutError


def start(stack, program, *arguments, **settings):
    if not shutil.which(program):
        pytest.skip(f"there is no `{program}` on PATH")
    settings = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | settings
    process = stack.enter_context(subprocess.Popen([program, *arguments], **settings))
    stack.callback(process.terminate)
    return process


def firefox(stack, folder):
    settings = (
        f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in FIREFOX_SETTINGS.items()
    )
    (folder / "user.js").write_text("\n".join(settings))
    program = "firefox" if shutil.which("firefox") else "firefox-esr"
    start(stack, program, "--headless", "--marionette", "--no-remote", "--profile", folder)
    port = int(soon((folder / "MarionetteActivePort").read_text))
    link = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
    stream = stack.enter_context(link.makefile("rb"))

    def receive():
        return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

    def send(command, **body):
        message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
        link.sendall(b"%d:%s" % (len(message), message))
        *_, error, result = receive()
        assert not error
        return result and result.get("value")

    receive()
    send("NewSession")
    return send


def webkit(stack, folder):
    screen = start(stack, "Xvfb", "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE)
    environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "HOME": str(folder)}
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    start(stack, "WebKitWebDriver", f"--port={port}", env=environment)

    def ask(method, path, body=None):
        with closing(http.client.HTTPConnection("127.0.0.1", port, PATIENCE)) as link:
            link.request(method, path, body and json.dumps(body))
            reply = link.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    session = "/session/" + soon(lambda: ask("POST", "/session", {"capabilities": {}}))["sessionId"]
    stack.callback(ask, "DELETE", session)
    paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
    return lambda command, **body: ask("POST", f"{session}/{paths[command]}", body)


@pytest.fixture(params=[firefox, webkit])
def send(request, tmp_path):
    with ExitStack() as stack:
        yield request.param(stack, tmp_path)


def test_the_page_opens_chooses_a_node_and_predicts(send, page_of):
    def at(selector, expression):
        script = f"const it = document.querySelector(arguments[0]); return it && {expression}"
        return soon(lambda: send("ExecuteScript", script=script, args=[selector]))

    def click(selector):
        move = {"type": "pointerMove", "origin": at(selector, "it"), "x": 0, "y": 0}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        send(
            "PerformActions",
            actions=[{"type": "pointer", "id": "mouse", "actions": [move, *presses]}],
        )

    send("Navigate", url=page_of("golf").as_uri())
    click("#node-4 b")
    assert at("#details h2", "it.textContent") == "Node 4: humidity?"
    assert "humidity wins" in at("#details .working", "it.textContent")
    click("#predict")
    assert at("#answer", "it.textContent") == "Yes"
    for label, option in (1, "Rainy"), (2, "High"):
        choose = f"it.selectedIndex = [...it].findIndex(option => option.text === '{option}')"
        changed = "it.dispatchEvent(new Event('input', { bubbles: true }))"
        at(f"form label:nth-child({label}) select", f"({choose}, {changed})")
    assert at("#answer", "it.textContent") == "No"
