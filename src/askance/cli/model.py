"""`askance model`"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from askance.cli import options
from askance.cli.commands import App, taking
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.model_reports import print_section, report_on_comments

if TYPE_CHECKING:
    from askance.sites.comments.source import Comments
    from askance.sites.facts import ValueType
    from askance.sites.training.examples import Examples

app = App(no_args_is_help=True, help="Train and judge a site model on your own labelled sites.")

Compare = Annotated[
    bool, Option("--compare/--no-compare", help="With --comments, compare ways of reading them.")
]
Reader = Callable[..., tuple["Examples", "Comments | None"]]
Classifier = Literal["auto", "l1", "l2", "svm-linear", "svm-poly", "svm-rbf", "boosting"]


def _reader_of(
    table: Annotated[str, Argument(metavar="TABLE", help="Sites with a label, and any features.")],
    label: Annotated[
        str, Option(metavar="COLUMN", help="The column that says scam or legit.")
    ] = "label",
    scam: Annotated[
        list[str] | None, Option(metavar="LABEL", help="A label that means a scam; others do not.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="A column that is no feature.")
    ] = None,
    comments: options.Comments = None,
    as_of: options.AsOf = None,
    offline: Annotated[
        bool, Option("--offline/--passive", help="Use no network, or look up registration and DNS.")
    ] = True,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
) -> Reader:
    def read(
        columns: "Mapping[str, ValueType] | None" = None,
    ) -> tuple["Examples", "Comments | None"]:
        from askance.sites.training.examples import read_examples

        mode = "offline" if offline else "passive"
        settings = options.checker_settings(concepts, without, as_of, date_order)
        checker = options.build_checker(mode, comments, text, date_order, settings)
        with warnings() as warn, ProgressBar("Reading"):
            examples = read_examples(
                table, checker, warn, columns=columns,
                label=label, scam_labels=scam or (), ignore=ignore or (), date_order=date_order,
            )  # fmt: skip
        return examples, checker.comments

    return read


@app.command(no_args_is_help=True)
@taking(read=_reader_of)
def train(
    read: Reader,
    out: options.Out,
    classifier: Annotated[
        Classifier,
        Option(
            metavar="NAME",
            help="l1, l2, svm-linear, svm-poly, svm-rbf or boosting; auto tries all.",
        ),
    ] = "auto",
    compare: Compare = True,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Train a model for `askance check --model`, tuned by cross-validation."""
    from askance.sites import save_model
    from askance.sites.training.classifiers import CLASSIFIERS
    from askance.sites.training.fitting import TUNING_FOLDS, Trainer

    examples, comments = read()
    with warnings() as warn, ProgressBar("Training"):
        trainer = Trainer(examples, seed)
        for column in trainer.giveaways():
            warn(f"{column!r} alone gives the label away. If it is no real feature, --ignore it.")
        tuned = trainer.tune(list(CLASSIFIERS) if classifier == "auto" else [classifier])
    save_model(trainer.fit(tuned[0]), out)
    rows = [
        {
            "classifier": each.name,
            "auc": round(each.auc, 4),
            "settings": each.settings,
            "saved": each is tuned[0],
        }
        for each in tuned
    ]
    print_section(
        "tuning", "AUC in tuning; `askance model evaluate` gives a fairer one", rows, json
    )
    say(
        f"Saved {out}: {tuned[0].name}, from {len(examples.scam):,} rows, {examples.scam.sum():,} "
        f"of them scams, with ages as of {examples.today}."
    )
    if examples.columns:
        say(f"It also reads these columns: {', '.join(examples.columns)}.")
    if compare and comments:
        report_on_comments(examples, comments, TUNING_FOLDS, seed, json, list_topics=True)


@app.command(no_args_is_help=True)
@taking(read=_reader_of)
def evaluate(
    read: Reader,
    model: Annotated[
        Path | None,
        Option("--model", metavar="MODEL", help="Judge this saved model, and train none."),
    ] = None,
    folds: Annotated[int, Option(min=2, max=100, metavar="N", help="How many folds.")] = 10,
    compare: Compare = True,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Compare the classifiers by cross-validation, or judge a saved model."""
    from askance.sites import load_model
    from askance.sites.training import evaluation

    saved = load_model(model) if model else None
    examples, comments = read(saved.columns if saved else None)
    if saved:
        rows = evaluation.measure(str(model), evaluation.log_odds(saved, examples), examples)
        print_section("performance", "Performance", [vars(row) for row in rows], json)
        return
    with ProgressBar("Cross-validating") as bar:
        result = evaluation.compare(examples, folds, seed, on_progress=bar.update)
    overall = [vars(row) for row in result.performance if row.popularity == "all"]
    shown = [row for row in result.performance if json or row.model in ("auto", "default")]
    by_tier = [vars(row) for row in shown if row.popularity != "all"]
    path = [
        {**vars(step), "features": step.features[: None if json else 5]} for step in result.l1_path
    ]
    print_section("performance", f"Performance over {folds} folds", overall, json)
    print_section("performance", "By popularity", by_tier, json)
    print_section("l1_path", "The L1 path, with the heaviest features", path, json)
    best = result.differences[0].better
    differences = [vars(row) for row in result.differences if json or row.better == best]
    print_section("difference", "Differences in AUC, paired by fold", differences, json)
    if compare and comments:
        report_on_comments(examples, comments, folds, seed, json)
