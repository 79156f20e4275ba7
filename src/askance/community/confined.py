"""Reading a stranger's file in a process of its own.

A small workbook, PDF or picture can stand for gigabytes, and the libraries that read them cannot
be stopped part-way. A process can be.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from askance.errors import AskanceError, TooOften
from askance.files.output import open_writer

MOST_SECONDS, MOST_MEMORY = 30, 2**30
_readers = threading.BoundedSemaphore(2)


def run(module: str, data: bytes, arguments: list[Any], if_stopped: str) -> Any:
    """What the function gives that `module`, run as a program, passes to `serve`."""
    if not _readers.acquire(blocking=False):
        raise TooOften("Other files are being read. Try again in a moment.", 5)
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", module],
            input=json.dumps(arguments).encode() + b"\n" + data,
            capture_output=True,
            timeout=MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise AskanceError(if_stopped) from error
    finally:
        _readers.release()
    reply = json.loads(child.stdout)
    if "error" in reply:
        raise AskanceError(reply["error"])
    return reply


def serve(read: Callable[..., dict[str, Any]]) -> None:
    """`read` takes the data, and then the arguments."""
    if sys.platform == "linux":  # Elsewhere, only the time is limited.
        import resource

        # The libraries have reserved some already, the more the more cores there are.
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (reserved + MOST_MEMORY,) * 2)
    arguments = json.loads(sys.stdin.buffer.readline())
    try:
        reply = read(sys.stdin.buffer.read(), *arguments)
    except AskanceError as error:
        reply = {"error": str(error)}
    with open_writer(None, "jsonl", ()) as writer:
        writer.write([reply])
