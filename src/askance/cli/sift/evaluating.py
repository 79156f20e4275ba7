"""`askance sift evaluate`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import say
from askance.cli.printing import bar_of, print_json, print_line, print_table, write_page
from askance.cli.sift import judging
from askance.cli.sift.inputs import FILES, Forum, Model, reading
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.sift.evaluation import Evaluation, Score
    from askance.sift.truth import Truth

_MOST_ROWS = 60


@taking(truth=judging.truth_of)
def evaluate(
    model: Model,
    files: Annotated[list[str], FILES],
    compare: Annotated[
        list[Path] | None, Option(metavar="MODEL", help="Judge this model beside the first.")
    ] = None,
    *,
    truth: "Truth",
    subject: judging.Subject = None,
    held_out: Annotated[
        bool, Option("--held-out", help="Train afresh on 80% of the posts, and test on the rest.")
    ] = False,
    min_words: Annotated[int, Option(min=0, metavar="N", help="Leave out shorter posts.")] = 0,
    seed: options.Seed = 0,
    text: options.DocumentText = "text",
    forum: Forum = "forum",
    chart: options.Chart = None,
    json: options.Json = False,
) -> None:
    """Measure a detector's error in each forum."""
    from askance.sift import charts, evaluation, holdout, load_model

    paths = list(dict.fromkeys([model, *(compare or ())]))
    options.check_chart(chart)
    if chart and len(paths) > charts.MOST_MODELS:
        raise AskanceError(f"A chart compares at most {charts.MOST_MODELS} models.")
    if held_out and any(name == "-" or Path(name).is_fifo() for name in files):
        raise AskanceError("--held-out reads the posts again, so it needs files and not a pipe.")
    distinct = len({path.name for path in paths}) == len(paths)
    models = {
        path.name if distinct else str(path): evaluation.SubjectDetector.of(
            load_model(path), subject
        )
        for path in paths
    }
    first = next(iter(models.values()))
    sides = replace(truth, recorded=first.forums)
    for name in models if held_out else ():
        with reading("Training", files, text, forum, again=True) as posts:
            usable = evaluation.long_enough(posts, min_words)
            models[name] = holdout.retrained(models[name], usable, seed)
    with reading("Scoring", files, text, forum) as posts:
        tested = evaluation.long_enough(posts, min_words)
        if held_out:
            tested = (post for post in tested if holdout.is_held_out(post, seed))
        result = evaluation.evaluate(models, tested, sides, held_out=held_out)
    if json:
        print_json(_record(name, result) for name in result.scores)
    else:
        for name, score in result.scores.items():
            _print(name, score, result)
    for note in f"The truth comes from {result.truth}.", *result.notes:
        say(note)
    if chart:
        write_page(chart, charts.evaluation_chart(result))


def _record(name: str, result: "Evaluation") -> dict[str, Any]:
    score = result.scores[name]
    return {
        "model": name,
        "posts": sum(row.posts for row in score.forums),
        "balanced_error": score.balanced_error,
        "in_error": score.error_on("in"),
        "out_error": score.error_on("out"),
        "overall_error": score.error_on("in", "out"),
        "forums": [
            vars(row)
            | {"errors": row.errors, "error_rate": row.error, "match_rate": row.match_rate}
            for row in score.forums
        ],
        "truth": result.truth,
        "notes": result.notes,
    }


def _print(name: str, score: "Score", result: "Evaluation") -> None:
    from askance.sift.charts import axis_end

    errors = [row.error for each in result.scores.values() for row in each.forums]
    worst = axis_end(max((error.value for error in errors if error), default=1))
    largest = set(sorted(score.forums, key=lambda row: -row.posts)[:_MOST_ROWS])
    print_line(name)
    for has_truth, measure, end in (True, "error", worst), (False, "matched", 1.0):
        rows = [
            {
                "forum": row.forum,
                "side": row.side,
                "posts": f"{row.posts:>7,}",
                measure: f"{rate.value:>6.1%}",
                "95% interval": rate.interval,
                f"0 to {end:.0%}": bar_of(rate.value, end),
            }
            for row in score.forums
            if row in largest and bool(row.error) == has_truth
            for rate in [row.error or row.match_rate]
        ]
        if rows:
            print_table(rows)
            print()
    if hidden := len(score.forums) - len(largest):
        print(f"{hidden:,} smaller forums are counted but not shown; --json lists them.")
    for label, total in (
        ("In, but missed", score.error_on("in")),
        ("Out, but matched", score.error_on("out")),
        ("Balanced error", score.balanced_error),
    ):
        print(f"{label:<18}{total or 'unknown'}")
    print(flush=True)
