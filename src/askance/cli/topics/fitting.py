"""`askance topics fit` and `train`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from askance.cli import options
from askance.cli.commands import taking
from askance.cli.console import ProgressBar, say, warnings
from askance.cli.printing import print_json, say_next
from askance.cli.topics.arguments import Copy, Model, text_rules
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.topics import TextRules, TopicModel
    from askance.topics.training import Progress

Sweeps = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Passes over the text. By default, until it settles."),
]
Label = Annotated[str | None, Option(metavar="COLUMN", help="Tie topics to this column's labels.")]
Guide = Annotated[
    Path | None, Option(metavar="FILE", help="Seed, forbidden, pinned and ignored words, in TOML.")
]


@taking(rules=text_rules)
def fit(
    table: options.Documents,
    out: options.Out,
    *,
    topics: Annotated[
        int | None,
        Option("-k", min=1, metavar="N", help="Topics. By default 20, or one for each label."),
    ] = None,
    sweeps: Sweeps = None,
    alpha: Annotated[
        float | None, Option(metavar="A", help="Fix the prior on each of a document's topics.")
    ] = None,
    beta: Annotated[
        float | None, Option(metavar="B", help="Fix the prior on each of a topic's words.")
    ] = None,
    label: Label = None,
    label_strength: Annotated[
        float | None,
        Option(min=0.001, metavar="S", help="Make labels a prior of S tokens, and no hard limit."),
    ] = None,
    guide: Guide = None,
    text: options.DocumentText = "text",
    rules: "TextRules",
    threads: options.Threads = None,
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Fit a topic model. Ctrl-C saves what it has learned so far."""
    from askance.topics.fitting import new_model, read_labelled

    model = new_model(
        topics, label, guide, label_strength,
        alpha=alpha, beta=beta, sweeps=sweeps, text_rules=rules, threads=threads, random_state=seed,
    )  # fmt: skip
    with (
        _training(model, out, json) as on_sweep,
        warnings() as warn,
        read_labelled(table, text, label, warn=warn) as (documents, y),
    ):
        model.fit(documents, y, on_sweep=on_sweep)


def train(
    model: Model,
    table: Annotated[
        str | None, Argument(metavar="[TABLE]", help="New documents to add to the old ones.")
    ] = None,
    out: Copy = None,
    sweeps: Sweeps = None,
    label: Label = None,
    guide: Guide = None,
    text: options.DocumentText = "text",
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Train a model further, perhaps with new documents or guidance."""
    from askance.topics import load_model
    from askance.topics.fitting import read_labelled
    from askance.topics.guide_file import read_guide

    fitted = load_model(model).set_params(sweeps=sweeps, threads=threads)
    guidance = read_guide(guide) if guide else {}
    if "label_topics" in guidance:
        raise AskanceError("label_topics is for `fit`. Use `split` and `merge` on a fitted model.")
    if label and not (table and fitted.state_.label_topics):
        raise AskanceError("--label needs a table, and a model that was fitted with labels.")
    with _training(fitted, out or model, json) as on_sweep:
        if table:
            known = fitted.state_.label_topics
            with (
                warnings() as warn,
                read_labelled(table, text, label, known, warn) as (documents, y),
            ):
                fitted.add(documents, y)
        if guidance:
            fitted.guide(**guidance)
        fitted.train(on_sweep=on_sweep)


@contextmanager
def _training(model: "TopicModel", out: Path, json: bool) -> Iterator[Callable[["Progress"], None]]:
    """Show progress, and save the model however far it gets."""
    from askance.topics import save_model

    def on_sweep(progress: "Progress") -> None:
        sweep, sweeps, score = progress
        note = f"sweep {sweep:,}" + (f", log-likelihood {score:.3f}" if score else "")
        bar.update(sweep / sweeps if sweeps else None, note)

    try:
        with ProgressBar("Training") as bar:
            yield on_sweep
    except KeyboardInterrupt:
        if hasattr(model, "state_") and (model.state_.assignments >= 0).any():
            save_model(model, checkpoint := _unused(out))
            say(f"Stopped after {model.n_iter_:,} sweeps, and saved {checkpoint}.")
            say("It can be used as it is, or trained further.")
            say_next("topics", "train", checkpoint)
        else:
            say("Stopped before anything was learned.")
        raise Exit(130) from None
    save_model(model, out)
    _print_summary(model, json)
    say(f"Saved {out}.")
    if model.sweeps and not model.settled_:
        say("The model had not settled.")
        say_next("topics", "train", out)


def _unused(path: Path) -> Path:
    """A half-trained model must not take the place of a finished one."""
    names = (path.with_stem(f"{path.stem}.checkpoint-{number}") for number in count(1))
    return next(name for name in names if not name.exists()) if path.exists() else path


def _print_summary(model: "TopicModel", json: bool) -> None:
    corpus = model.state_.corpus
    summary = {
        "documents": len(corpus),
        "tokens": len(corpus.words),
        "sweeps": model.n_iter_,
        "log_likelihood_per_token": model.log_likelihood_,
        "topics": len(model.topic_ids_),
        "words": len(model.vocabulary_),
        "empty_documents": int((corpus.lengths == 0).sum()),
        "settled": model.settled_,
    }
    if json:
        print_json([summary])
    else:
        line = (
            "{topics:,} topics from {documents:,} documents, {tokens:,} tokens, {sweeps:,} sweeps; "
            "log-likelihood per token {log_likelihood_per_token:.3f}"
        )
        print(line.format_map(summary))
