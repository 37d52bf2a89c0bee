"""WebKitGTK under WebDriver: Safari's engine on Linux, which is not a real iPhone."""

import os
import re
import socket
import tempfile
import warnings
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy, ProxyType
from selenium.webdriver.remote.client_config import ClientConfig

from tests.requirements import require_program
from tests.services.processes import Process, free_port


class Display(Process):
    """An X server with no screen. It picks a free display, and prints its number when ready."""

    def __init__(self):
        options = ["-displayfd", 1, "-nolisten", "tcp", "-noreset", "-screen", 0, "1400x1100x24"]
        super().__init__([require_program("Xvfb", "Xvfb"), *options, "-extension", "GLX"])

    def __exit__(self, *error):
        self.stop()  # So that it removes its socket.
        super().__exit__(*error)

    @property
    def name(self):
        found = re.search(r"^(\d+)\n", self.output, re.MULTILINE)
        return found and f":{found[1]}"

    def is_ready(self):
        return self.name


class Listener(Process):
    def __init__(self, command, port, **options):
        super().__init__(command, **options)
        self.address = f"127.0.0.1:{port}"
        self.port = port

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5):
            return True


def _browser(display, home):
    folders = [
        *Path("/usr/lib").glob("*/webkit2gtk-4.*"),
        *Path("/usr/libexec").glob("webkit2gtk-*"),
    ]
    program = require_program("WebKitGTK's MiniBrowser", "MiniBrowser", folders=folders)
    bus = require_program("D-Bus", "dbus-run-session")
    port = free_port()
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": home,
        "XDG_RUNTIME_DIR": home,
        "DISPLAY": display.name,
        "LANG": "C.UTF-8",
        "NO_AT_BRIDGE": "1",
        "GIO_USE_VFS": "local",
        "GSETTINGS_BACKEND": "memory",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        "WEBKIT_INSPECTOR_SERVER": f"127.0.0.1:{port}",
    }
    return Listener([bus, "--", program, "--automation"], port, env=environment)


@contextmanager
def webkit_session(display, viewport):
    """Selenium's driver of a new browser."""
    program, port = require_program("WebKitWebDriver", "WebKitWebDriver"), free_port()
    with ExitStack() as running:
        home = running.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        browser = running.enter_context(_browser(display, home))
        command = [program, "--host=127.0.0.1", f"--port={port}", f"--target={browser.address}"]
        url = f"http://{running.enter_context(Listener(command, port)).address}"
        options = webdriver.WebKitGTKOptions()
        # `back()` must wait: a script that is running when a kept page returns is never answered.
        options.page_load_strategy = "normal"
        direct = ClientConfig(url, proxy=Proxy({"proxyType": ProxyType.DIRECT}), timeout=120)
        with warnings.catch_warnings():
            # Selenium warns of an argument that it passes itself.
            warnings.filterwarnings("ignore", "setting remote_server_addr")
            driver = webdriver.Remote(url, options=options, client_config=direct)
        running.callback(driver.command_executor.close)
        # A command that gets no answer is given up in time for `Device` to try it again.
        driver.set_page_load_timeout(20)
        direct.timeout = 30
        # MiniBrowser ignores `--geometry` under automation, and its toolbar sets a least width.
        driver.set_window_size(viewport["width"], viewport["height"])
        yield driver
