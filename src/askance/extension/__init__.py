"""The browser extension's source, and packaging it for each browser."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import ada_url

from askance.errors import AskanceError
from askance.files.atomic import replacing

SOURCE = Path(__file__).parent / "source"
_BROWSERS: dict[str, dict[str, Any]] = {
    "chrome": {
        "minimum_chrome_version": "123",
        "background": {"service_worker": "background.js", "type": "module"},
        # Otherwise a private tab could not show the warning page.
        "incognito": "split",
    },
    "firefox": {
        "background": {"scripts": ["background.js"], "type": "module"},
        "browser_specific_settings": {
            "gecko": {
                "id": "askance@askance.example",
                "strict_min_version": "140.0",
                # What the popup and the options send, once the user turns to them.
                "data_collection_permissions": {
                    "required": [
                        "authenticationInfo",
                        "browsingActivity",
                        "personalCommunications",
                        "websiteContent",
                    ]
                },
            }
        },
    },
}


def package(out: Path, server: str | None = None) -> dict[str, tuple[Path, Path]]:
    """Writes, for each browser, a folder to load as it is and an archive to sign or publish."""
    paths = sorted(path for path in SOURCE.rglob("*") if path.is_file())
    files = {path.relative_to(SOURCE).as_posix(): path.read_bytes() for path in paths}
    if server is not None:
        line = f"export const DEFAULT_SERVER = {json.dumps(_origin(server))};\n"
        files["defaults.js"] = line.encode()
    manifest = json.loads(files["manifest.json"]) | {"version": version("askance")}
    made = {name: (out / f"askance-{name}", out / f"askance-{name}.zip") for name in _BROWSERS}
    for folder, _ in made.values():
        if folder.exists() and any(folder.iterdir()) and not (folder / "defaults.js").exists():
            raise AskanceError(f"{folder} holds other files. Name another folder with --out.")
    for browser, (folder, archive) in made.items():
        files["manifest.json"] = json.dumps(manifest | _BROWSERS[browser], indent=2).encode()
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(archive) as draft, ZipFile(draft, "w") as zipped:
            for name, content in files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
                member = ZipInfo(name)  # Undated, so that the same source gives the same archive.
                member.external_attr = 0o644 << 16
                zipped.writestr(member, content, ZIP_DEFLATED)
    return made


def _origin(server: str) -> str:
    url = ada_url.URL(server) if ada_url.check_url(server) else None
    if not url or url.protocol not in ("http:", "https:") or url.href != f"{url.origin}/":
        raise AskanceError("Give the server's address alone, such as https://askance.example.")
    return url.origin
