"""Calling a function in a process of its own, so that a crash, a hang or a lack of memory ends that call alone."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from segment.errors import SegmentError
from segment.service.limits import Refusal

T = TypeVar("T")

# The fork server loads the libraries once, which saves each job about a second, and it has none of our threads.
_PROCESSES: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
_to_server: Connection  # in a job's process


class Stopped(Exception):
    """The caller asked for the job to end."""


class Crashed(SegmentError):
    """The job ended with neither a result nor a fault of the user's."""


@dataclass(frozen=True)
class _Step:
    name: str


def warm_up(module: str) -> None:
    """Have every later process start with this module loaded."""
    if sys.platform != "win32":
        from multiprocessing import forkserver

        os.environ["PYTHONSAFEPATH"] = "1"  # or the fork server would import from the current folder
        forkserver.set_forkserver_preload([module])
        forkserver.ensure_running()


def announce(step: str) -> None:
    """From a job, to the `on_step` of its caller."""
    _to_server.send(_Step(step))


def isolated(
    job: Callable[[], T], seconds: float, stop: threading.Event, on_step: Callable[[str], None] = lambda step: None
) -> T:
    """The job's result, or its SegmentError or Refusal. Its process is gone when this returns."""
    ours, theirs = _PROCESSES.Pipe()
    process = _PROCESSES.Process(target=_work, args=(job, theirs), daemon=True)
    try:
        with theirs:
            process.start()
        deadline = time.monotonic() + seconds
        while not stop.is_set():
            if time.monotonic() > deadline:
                raise Crashed(f"The work was stopped at the limit of {seconds:,g} seconds. Use the command line.")
            if not ours.poll(0.1):
                continue
            message = ours.recv()
            if isinstance(message, Exception):
                raise message
            if not isinstance(message, _Step):
                return message
            on_step(message.name)
        raise Stopped
    except (EOFError, ConnectionError):
        raise Crashed("The process for this work crashed, or was killed for lack of memory. Check the file.") from None
    finally:
        ours.close()
        if process.is_alive():
            process.kill()
            process.join()


def _work(job: Callable[[], Any], server: Connection) -> None:
    global _to_server
    _to_server = server
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server to handle
    threading.Thread(target=_end_with, args=(server,), daemon=True).start()
    _give_way()
    try:
        answer = job()
    except (SegmentError, Refusal) as fault:
        answer = fault
    except MemoryError:
        answer = Crashed("The work needs more memory than the service allows. Use the command line.")
    except Exception as error:
        traceback.print_exc()
        answer = Crashed(f"The work failed unexpectedly ({type(error).__name__}). The server's log has the details.")
    server.send(answer)


def _end_with(server: Connection) -> None:
    """A job must not outlive a killed server, and write into the folders of the next one."""
    with suppress(EOFError, OSError):
        server.recv()
    os._exit(1)


def _give_way() -> None:
    """Leave the server its share of the cores and of the memory: a small file can stand for a vast table."""
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold customers' data
    most = max(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2, 4 << 30)
    with suppress(ValueError):  # a lower limit holds already
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
