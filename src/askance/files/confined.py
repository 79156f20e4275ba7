"""Reading a stranger's file in a process of its own.

A small workbook, PDF or picture can stand for gigabytes, and the libraries that read them cannot
be stopped part-way. A process can be.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from askance.errors import AskanceError
from askance.files.output import open_writer

MOST_MEMORY = 2**30


def run(module: str, data: bytes, arguments: list[Any], seconds: int, if_stopped: str) -> Any:
    """What the function gives that `module`, run as a program, passes to `serve`."""
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", module],
            input=json.dumps([seconds, *arguments]).encode() + b"\n" + data,
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            timeout=seconds,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise AskanceError(if_stopped) from error
    reply = json.loads(child.stdout)
    if "error" in reply:
        raise AskanceError(reply["error"])
    return reply


def serve(read: Callable[..., dict[str, Any]]) -> None:
    """`read` takes the data, and then the arguments."""
    seconds, *arguments = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":  # Elsewhere, only the time is limited.
        import resource

        # The libraries have reserved some already, the more the more cores there are.
        reserved = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        for kind, most in [
            (resource.RLIMIT_DATA, reserved + MOST_MEMORY),
            (resource.RLIMIT_CPU, 2 * seconds),  # In case its parent is killed.
            (resource.RLIMIT_CORE, 0),
        ]:
            with suppress(ValueError):  # It has a lower limit already.
                resource.setrlimit(kind, (most, most))
    try:
        reply = read(sys.stdin.buffer.read(), *arguments)
    except AskanceError as error:
        reply = {"error": str(error)}
    with open_writer(None, "jsonl", ()) as writer:
        writer.write([reply])
