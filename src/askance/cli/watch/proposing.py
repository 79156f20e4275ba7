"""`askance watch propose`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from askance.cli import options
from askance.cli.watch import logs
from askance.errors import AskanceError

_CAUTION = "# Proposed from what people did, which may include what they should not. Review it.\n"


def propose(
    log: logs.Log,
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
    files: logs.Files = None,
    user: logs.User = None,
    text: options.DocumentText = "text",
    zone: logs.Zone = None,
    date_order: options.DateOrder = None,
    offline: options.Offline = False,
) -> None:
    """Draft each person's profile from their history, as a file that --profiles reads."""
    import sys
    from json import dumps

    import yaml

    from askance.cli.console import say, warnings
    from askance.files.atomic import replacing
    from askance.files.times import zone_named
    from askance.watch.events import Event
    from askance.watch.logs import Layout, open_log
    from askance.watch.profiles import Profiles, document_of
    from askance.watch.profiles.proposing import histories
    from askance.watch.storage import load_model

    if out and out.is_file():
        raise AskanceError(f"{out} exists, and may have been edited. Name another file.")
    layout = Layout(user, text, date_order, zone_named(zone), files)
    given = Profiles.load(profiles, layout.zone) if profiles else Profiles()

    def reported(events: Iterator[Event]) -> Iterator[Event]:
        for event in events:
            if event.error:
                warn(f"Line {event.line} is left out: {event.error}")
            yield event

    with open_log(log, layout) as events, warnings() as warn:
        found = histories(reported(events), load_model(model, offline=offline), given, layout.zone)
        habits = {name: found[name].habits(min_share) for name in sorted(found)}
        for name in (name for name, categories in habits.items() if not categories):
            warn(f"{name!r} has too little history for a profile.")
    proposed = {name: categories for name, categories in habits.items() if categories}
    if not proposed:
        raise AskanceError("Nobody in this log has enough history for a profile.")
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
    say(f"Proposed profiles for {len(proposed):,} of {len(found):,} people. Review them first.")
    if out:
        say(f"Saved {out}.")
