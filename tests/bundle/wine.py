"""A Windows laptop made with Wine 8, with remedies for Wine's own faults."""

import os
import re
import shutil
import subprocess
import termios
import threading
import zipfile
from contextlib import suppress
from pathlib import Path

from bundle import build
from tests.requirements import require_program
from tests.services.processes import Process, wait_until

USER = "Zoë B"
# The Rust wheels import this from a library that Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) {
    return SystemFunction036(data, (ULONG)size);
}
"""
MACHINE_VARIABLES = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment"


class Windows:
    def __init__(self, folder):
        self.wine = require_program("Wine", "wine")
        self.drive = folder / "prefix" / "drive_c"
        self.data_dir = self.drive / "users" / USER / "AppData" / "Local" / "pitchleague"
        self._opened = folder / "opened"
        self.environment = {
            "PATH": os.defpath,  # For Wine's own scripts. Windows programs do not get it.
            "HOME": str(folder),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            # The last three would offer downloads and add to the desktop's menus.
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        }
        self._install(folder)

    def _install(self, folder):
        browser = folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self._opened}"\n')
        browser.chmod(0o755)
        self._opened.touch()
        self.run(self.wine, "winecfg", "-v", "win10")
        for key, name, value in (
            (r"HKCU\Software\Wine\WineBrowser", "Browsers", browser),
            (MACHINE_VARIABLES, "PATH", ""),
        ):
            self.run(self.wine, "reg", "add", key, "/v", name, "/d", value, "/f")
        self.wait_until_nothing_runs()
        system = self.drive / "windows" / "system32"
        compiler = require_program("MinGW", "x86_64-w64-mingw32-gcc")
        library = ("-shared", "-o", system / "bcryptprimitives.dll")
        self.run(compiler, *library, "-x", "c", "-", "-ladvapi32", input=PROCESS_PRNG.encode())
        # Wine's C runtime lacks functions that NumPy calls. This is the one that Windows has.
        python = build.fetch_python(folder / "python", "--platform", "win-64")
        (system / "ucrtbase.dll").unlink()
        shutil.copy(python / "ucrtbase.dll", system)

    def run(self, *command, **options):
        subprocess.run(command, env=self.environment, check=True, timeout=300, **options)

    def wait_until_nothing_runs(self):
        self.run("wineserver", "--wait")

    def cut_the_power(self):
        with suppress(subprocess.CalledProcessError):  # Nothing was running.
            self.run("wineserver", "--kill")

    @property
    def opened(self):
        """The addresses that the browser has been given."""
        return self._opened.read_text().split()

    def unzip(self, name, only=None):
        folder = self.drive / "users" / USER / name
        with zipfile.ZipFile(build.ZIP) as archive:
            archive.extractall(folder, only and [f"{build.TOP_FOLDER}/{only}"])
        return folder / build.TOP_FOLDER

    def double_click(self, folder, *arguments):
        # On loopback, so that the test opens nothing to the network.
        launcher = [self.wine, "cmd", "/c", build.LAUNCHER, "--host", "127.0.0.1", *arguments]
        return Window(launcher, env=self.environment, cwd=folder)


class Window(Process):
    """A console, which Wine draws on a terminal."""

    def start(self):
        self._terminal, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (50, 400))  # So that no sentence is wrapped.
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.popen = subprocess.Popen(
            self.command, start_new_session=True, **streams, **self.options
        )
        os.close(theirs)
        threading.Thread(target=self._copy_to_log, daemon=True).start()
        return self

    def _copy_to_log(self):
        with suppress(OSError):  # The last program has closed the terminal.
            while drawn := os.read(self._terminal, 4096):
                os.write(self._log.fileno(), drawn)

    @property
    def output(self):
        """Wine draws a space by moving the cursor."""
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", re.sub(r"\x1b\[\d*C", " ", super().output))

    def stays_open_saying(self, words):
        wait_until(lambda: "Press any key" in self.output, "the window to pause", seconds=300)
        return words in self.output and "Traceback" not in self.output and self.popen.poll() is None

    def first_python(self):
        """The Linux process id of the one that the launcher started."""
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_here = (process / "cwd").resolve() == self.options["cwd"].resolve()
                if is_here and b"pitchleague\0start" in (process / "cmdline").read_bytes():
                    return int(process.name)
        raise LookupError("Python is not running")
