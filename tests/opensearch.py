"""A real OpenSearch on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from tests.postgres import free_port

STARTUP_SECONDS = 240
_JAVA = "-Xms256m -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData"


def prefix():
    """The conda prefix that holds OpenSearch and its Java."""
    return Path(folder) if (folder := os.environ.get("ASKANCE_OPENSEARCH")) else None


@contextmanager
def server():
    """Yields its URL."""
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as scratch:
        folder, port = Path(scratch), free_port()
        home = _home(folder, port)
        if user:
            for path in [folder, *folder.rglob("*")]:
                if not path.is_symlink():
                    shutil.chown(path, user)
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix() / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(folder / "config"),
            "OPENSEARCH_TMPDIR": scratch,
        }
        with (folder / "output").open("w") as output:
            process = subprocess.Popen(
                [home / "bin/opensearch"], env=environment, user=user, stdout=output, stderr=output
            )
        try:
            url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + STARTUP_SECONDS
            while not _is_ready(url):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError((folder / "output").read_text()[-3000:])
                time.sleep(0.2)
            yield url
        finally:
            process.kill()
            process.wait()


def _home(folder, port):
    """A home of its own, since OpenSearch wants to write in it. Few modules make a quick start."""
    installed, home = prefix() / "libexec/opensearch", folder / "home"
    for part in ("bin", "agent", "modules/transport-netty4"):
        shutil.copytree(installed / part, home / part)
    (home / "lib").symlink_to(installed / "lib")
    for part in ("plugins", "logs"):
        (home / part).mkdir()
    config = shutil.copytree(installed / "config", folder / "config")
    options = [
        *_JAVA.split(),
        f"-Djava.io.tmpdir={folder}",
        "-javaagent:agent/opensearch-agent.jar",
    ]
    (config / "jvm.options").write_text("\n".join(options))
    (config / "opensearch.yml").write_text(
        f"""
network.host: 127.0.0.1
http.port: {port}
transport.port: {free_port()}
discovery.type: single-node
cluster.routing.allocation.disk.threshold_enabled: false
path.data: {folder / "data"}
"""
    )
    return home


def _is_ready(url):
    try:
        return httpx.get(f"{url}/_cluster/health", trust_env=False).is_success
    except httpx.TransportError:
        return False
