"""The window that `pitchleague start` runs in, and the laptop under it."""

import atexit
import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

# From Windows' headers.
_STD_INPUT_HANDLE = -10
_ENABLE_QUICK_EDIT_MODE = 0x40
_ENABLE_EXTENDED_FLAGS = 0x80
_ES_CONTINUOUS = 0x80000000
_ES_SYSTEM_REQUIRED = 0x1


def ignore_clicks() -> None:
    """A click in a Windows console starts a selection, and any process that prints then waits."""
    if sys.platform == "win32":
        kernel, mode = ctypes.WinDLL("kernel32"), ctypes.c_ulong()
        kernel.GetStdHandle.restype = ctypes.c_void_p
        console = ctypes.c_void_p(kernel.GetStdHandle(_STD_INPUT_HANDLE))
        if kernel.GetConsoleMode(console, ctypes.byref(mode)):
            before = mode.value | _ENABLE_EXTENDED_FLAGS
            kernel.SetConsoleMode(console, before & ~_ENABLE_QUICK_EDIT_MODE)
            atexit.register(kernel.SetConsoleMode, console, before)


def keep_awake() -> None:
    """Until this process ends. The screen may still go dark, and a closed lid still means sleep."""
    if sys.platform == "win32":
        state = ctypes.c_ulong(_ES_CONTINUOUS | _ES_SYSTEM_REQUIRED)
        ctypes.WinDLL("kernel32").SetThreadExecutionState(state)
    elif sys.platform == "darwin":
        with suppress(OSError):
            subprocess.Popen(["/usr/bin/caffeinate", "-i", "-w", str(os.getpid())])


def on_close(stop: Callable[[], None]) -> None:
    """Call `stop` when the window is closed. Granian must already have set its signal handlers."""
    if sys.platform == "win32":
        # Also for Ctrl-C, which on Windows does not wake the lock that Granian waits on.
        @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)
        def handle(event: int) -> int:
            stop()
            threading.Event().wait(30)  # Windows ends the process as soon as this returns.
            return True

        set_handler = ctypes.WinDLL("kernel32").SetConsoleCtrlHandler
        set_handler(handle, True)
        atexit.register(lambda: handle)  # Keeps the callback from being collected.
    else:
        # Granian takes a hang-up as a request to reload, and would run on with no window.
        signal.signal(signal.SIGHUP, lambda *_: stop())
