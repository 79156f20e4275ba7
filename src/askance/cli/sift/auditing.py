"""`askance sift audit`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say, warnings
from askance.cli.printing import print_json, print_table, say_next, write_page
from askance.cli.sift import judging
from askance.cli.sift.inputs import Forum, reading
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sift.audit.report import AuditReport
    from askance.sift.truth import Truth

_USAGE = (
    "To draw a sheet: askance sift audit MODEL FILE... --out sheet.csv. "
    "To read filled ones: askance sift audit SHEET... --key sheet.key.jsonl."
)


@taking(truth=judging.truth_of)
def audit(
    files: Annotated[
        list[str], Argument(metavar="MODEL FILE... | SHEET...", help="To draw from, or to read.")
    ],
    out: Annotated[
        Path | None, Option(metavar="SHEET", help="Draw a new .csv sheet, with a key beside it.")
    ] = None,
    size: Annotated[int, Option(metavar="N", help="Posts to draw.")] = 400,
    seed: options.Seed = 0,
    scored: Annotated[
        bool, Option("--scored", help="No MODEL: the files are results of `sift run --all`.")
    ] = False,
    *,
    truth: "Truth",
    subject: judging.Subject = None,
    text: options.DocumentText = "text",
    forum: Forum = "forum",
    key: Annotated[
        Path | None, Option(metavar="FILE", help="Read filled sheets against this key.")
    ] = None,
    label: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column of answers. Repeat for several.")
    ] = None,
    chart: options.Chart = None,
    json: options.Json = False,
) -> None:
    """Draw a blind sample for people to label (--out), or report on their labels (--key)."""
    from askance.sift import evaluation, load_model
    from askance.sift.audit.sample import draw_sample, recorded_verdicts
    from askance.sift.audit.sheets import key_path, refuse_existing, write_sheet

    options.at_most_one({"--out": out, "--key": key})
    if not out:
        if truth != type(truth)():
            raise AskanceError("The sides are set when the sheet is drawn, with --out.")
        _report(files, key or key_path(Path(files[0])), label or [], chart, json)
        return
    if chart or label or (len(files) < 2 and not scored):
        raise AskanceError(_USAGE)
    if scored and subject:
        raise AskanceError("--scored reads `match`, which covers all subjects. Give the model.")
    refuse_existing(out)
    model = None if scored else evaluation.SubjectDetector.of(load_model(files.pop(0)), subject)
    sides = replace(truth, recorded=model.forums if model else {})
    with reading("Drawing", files, text, forum) as posts:
        verdicts = (
            ((post, match) for post, (match,) in evaluation.judged([model], posts))
            if model
            else recorded_verdicts(posts)
        )
        sample = draw_sample(verdicts, size, seed, sides)
    write_sheet(out, sample)
    key = key_path(out)
    if json:
        print_json([{"sheet": str(out), "key": str(key), "posts": len(sample)}])
    if all(item.match for item, _ in sample):
        say("Every post is a match, so this sheet can measure precision but not recall.")
    say(f"Drew {len(sample):,} posts into {out}. Have people put yes or no under `relevant`.")
    say(f"Keep {key} from them.")
    say_next("sift", "audit", out, "--key", key)


def _report(
    sheets: list[str], key: Path, columns: list[str], chart: Path | None, json: bool
) -> None:
    from askance.sift import charts
    from askance.sift.audit.report import report_on
    from askance.sift.audit.sheets import read_key, read_labels

    if not key.exists():
        raise AskanceError(f"There is no key {key}. {_USAGE}")
    options.check_chart(chart)
    items = read_key(key)
    with warnings() as warn:
        report = report_on(items, read_labels(sheets, items, warn, columns))
    if json:
        print_json([vars(report)])
    else:
        _print(report)
    for note in report.notes:
        say(note)
    if chart:
        write_page(chart, charts.audit_chart(report))


def _print(report: "AuditReport") -> None:
    rows = [
        {
            "forum": row.forum,
            "side": row.side,
            "labels": row.labelled,
            "agreement": row.agreement and str(row.agreement),
            "both right": row.both_right and f"{row.both_right.value:.0%}",
            "people": row.people_rate and f"{row.people_rate.value:.0%}",
            "detector": f"{row.detector_rate:.0%}",
        }
        for row in report.forums
    ]
    print_table(rows)
    print("\n`people` and `detector` are the shares called relevant. Intervals are 95%.")
    print(f"Precision  {report.precision or 'unknown'}")
    print(f"Recall     {report.recall or 'unknown'}")
    print(f"Agreement  {report.agreement or 'unknown'}", flush=True)
    if report.labeller_agreement is not None:
        alpha = "undefined" if report.labeller_alpha is None else f"{report.labeller_alpha:.2f}"
        print(
            f"The {len(report.labellers)} labellers agree with each other on "
            f"{report.labeller_agreement:.1%} (Krippendorff's alpha {alpha}).",
            flush=True,
        )
