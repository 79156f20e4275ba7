"""`askance watch propose`"""

import sys
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say, warnings
from askance.cli.watch import logs
from askance.errors import AskanceError
from askance.files.atomic import replacing

if TYPE_CHECKING:
    from askance.watch.logs import Layout

_CAUTION = "# Proposed from what people did, which may include what they should not. Review it.\n"


@taking(layout=logs.layout_of)
def propose(
    log: logs.Log,
    *,
    model: Annotated[
        Path, Option("--model", metavar="MODEL", help="From `askance watch train --label`.")
    ],
    profiles: Annotated[
        Path | None, Option(metavar="FILE", help="Take what is exempt from these profiles.")
    ] = None,
    min_share: Annotated[
        float, Option(min=0, max=1, metavar="SHARE", help="A category's least share of a history.")
    ] = 0.05,
    json: Annotated[bool, Option("--json", help="Write JSON, and not YAML.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write a new file.")] = None,
    layout: "Layout",
    offline: options.Offline = False,
) -> None:
    """Draft each person's profile from their history, as a file that --profiles reads."""
    import yaml

    from askance.watch.profiles import Profiles, document_of
    from askance.watch.profiles.proposing import propose_profiles
    from askance.watch.storage import load_model

    if out and out.is_file():
        raise AskanceError(f"{out} exists, and may have been edited. Name another file.")
    given = Profiles.load(profiles, layout.zone) if profiles else Profiles()
    with warnings() as warn:
        judge = load_model(model, offline=offline)
        proposed, people = propose_profiles(log, judge, given, layout, min_share, warn)
    document = document_of(proposed, given.exempt)
    if json or (out and out.suffix.lower() == ".json"):
        written = dumps(document) + "\n"
    else:
        written = _CAUTION + yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
    if out:
        with replacing(out, private=True) as draft:
            draft.write_text(written, encoding="utf-8")
    else:
        sys.stdout.buffer.write(written.encode())
    say(f"Proposed profiles for {len(proposed):,} of {people:,} people. Review them first.")
    if out:
        say(f"Saved {out}.")
