"""Model files: a zip archive of one JSON document and NumPy arrays, never a pickle."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from numpy.lib.format import read_array, write_array
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files.atomic import replacing, writing

FORMAT = 1
MAX_UNPACKED_BYTES = 16 * 2**30
LARGEST_HEADER = 64 * 2**20  # Parsed JSON takes many times its size.
_HEADER = "model.json"
_DAMAGE = (BadZipFile, EOFError, KeyError, RecursionError, TypeError, ValueError, zlib.error)


class Stored(NamedTuple):
    settings: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def save_model(path: Path, kind: str, model: Stored) -> None:
    header = {"format": FORMAT, "kind": kind, "settings": model.settings}
    if len(text := json.dumps(header, indent=1, allow_nan=False)) > LARGEST_HEADER:
        raise AskanceError(f"The model has more than {LARGEST_HEADER >> 20} MiB of settings.")
    with (
        writing(path),
        replacing(path) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        # Unlike `writestr`, `open` gives no timestamp, so one model always gives the same bytes.
        with archive.open(_HEADER, "w") as member:
            member.write(text.encode())
        for name, array in model.arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_array(member, array, allow_pickle=False)


def load_model(path: Path, kind: str) -> Stored:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise AskanceError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB.")
            if archive.getinfo(_HEADER).file_size > LARGEST_HEADER:
                raise AskanceError(f"{path} has more than {LARGEST_HEADER >> 20} MiB of settings.")
            header = json.loads(archive.read(_HEADER))
            if header["format"] > FORMAT:
                raise AskanceError(
                    f"{path} is in model format {header['format']}, and this version of Askance "
                    f"reads up to {FORMAT}. Upgrade Askance."
                )
            if header["kind"] != kind:
                raise AskanceError(f"{path} is a {header['kind']} model, not a {kind} model.")
            arrays = {
                name.removesuffix(".npy"): read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
                if name != _HEADER
            }
            return Stored(header["settings"], arrays)
    except OSError as error:
        raise AskanceError(f"Cannot read the model {path}: {error.strerror}.") from error
    except MemoryError as error:
        raise AskanceError(f"{path} is damaged, or too large for this machine's memory.") from error
    except _DAMAGE as error:
        raise AskanceError(f"{path} is not an Askance model, or it is damaged.") from error
