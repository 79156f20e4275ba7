"""`askance model`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from askance.cli import options
from askance.cli.commands import App
from askance.cli.model_reports import print_section, report_on_comments

app = App(no_args_is_help=True, help="Train and judge a site model on your own labelled sites.")

Sites = Annotated[str, Argument(metavar="TABLE", help="Sites with a label, and any features.")]
Label = Annotated[str, Option(metavar="COLUMN", help="The column that says scam or legit.")]
Scam = Annotated[
    list[str] | None, Option(metavar="LABEL", help="A label that means a scam; others do not.")
]
Ignore = Annotated[list[str] | None, Option(metavar="COLUMN", help="A column that is no feature.")]
Offline = Annotated[
    bool, Option("--offline/--passive", help="Use no network, or look up registration and DNS.")
]
Compare = Annotated[
    bool, Option("--compare/--no-compare", help="With --comments, compare ways of reading them.")
]
Classifier = Literal["auto", "l1", "l2", "svm-linear", "svm-poly", "svm-rbf", "boosting"]


@app.command(no_args_is_help=True)
def train(
    table: Sites,
    out: options.Out,
    classifier: Annotated[
        Classifier,
        Option(
            metavar="NAME",
            help="l1, l2, svm-linear, svm-poly, svm-rbf or boosting; auto tries all.",
        ),
    ] = "auto",
    label: Label = "label",
    scam: Scam = None,
    ignore: Ignore = None,
    comments: options.Comments = None,
    compare: Compare = True,
    as_of: options.AsOf = None,
    offline: Offline = True,
    seed: options.Seed = 0,
    json: options.Json = False,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
) -> None:
    """Train a model for `askance check --model`, tuned by cross-validation."""
    from askance.cli.console import ProgressBar, say, warnings
    from askance.sites import save_model
    from askance.sites.training.classifiers import CLASSIFIERS
    from askance.sites.training.examples import read_examples
    from askance.sites.training.fitting import TUNING_FOLDS, Trainer

    mode = "offline" if offline else "passive"
    settings = options.checker_settings(concepts, without, as_of, date_order)
    checker = options.build_checker(mode, comments, text, date_order, settings)
    with warnings() as warn, ProgressBar("Training"):
        examples = read_examples(
            table, checker, warn,
            label=label, scam_labels=scam or (), ignore=ignore or (), date_order=date_order,
        )  # fmt: skip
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
    if compare and checker.comments:
        report_on_comments(examples, checker.comments, TUNING_FOLDS, seed, json, list_topics=True)


@app.command(no_args_is_help=True)
def evaluate(
    table: Sites,
    model: Annotated[
        Path | None,
        Option("--model", metavar="MODEL", help="Judge this saved model, and train none."),
    ] = None,
    folds: Annotated[int, Option(min=2, max=100, metavar="N", help="How many folds.")] = 10,
    label: Label = "label",
    scam: Scam = None,
    ignore: Ignore = None,
    comments: options.Comments = None,
    compare: Compare = True,
    as_of: options.AsOf = None,
    offline: Offline = True,
    seed: options.Seed = 0,
    json: options.Json = False,
    text: options.CommentText = "text",
    concepts: options.Concepts = None,
    without: options.Without = None,
    date_order: options.DateOrder = None,
) -> None:
    """Compare the classifiers by cross-validation, or judge a saved model."""
    from askance.cli.console import ProgressBar, warnings
    from askance.sites import load_model
    from askance.sites.training import evaluation
    from askance.sites.training.examples import read_examples

    saved = load_model(model) if model else None
    mode = "offline" if offline else "passive"
    settings = options.checker_settings(concepts, without, as_of, date_order)
    checker = options.build_checker(mode, comments, text, date_order, settings)
    with warnings() as warn:
        examples = read_examples(
            table, checker, warn, columns=saved.columns if saved else None,
            label=label, scam_labels=scam or (), ignore=ignore or (), date_order=date_order,
        )  # fmt: skip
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
    if compare and checker.comments:
        report_on_comments(examples, checker.comments, folds, seed, json)
