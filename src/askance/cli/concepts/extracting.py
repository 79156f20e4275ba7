"""`askance concepts extract`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from askance.cli import options
from askance.files.output import SHEETS


def extract(
    table: options.Documents,
    model: Annotated[
        Path | None,
        Option(
            "--model",
            metavar="MODEL",
            help="From `askance concepts fit`. By default, the built-in one.",
        ),
    ] = None,
    fast: Annotated[
        bool,
        Option(
            "--fast", help="For millions of texts: a built-in model that hears less, in English."
        ),
    ] = False,
    text: options.DocumentText = "text",
    json: options.Json = False,
    csv: options.Csv = False,
    out: options.Results = None,
    embedding_model: options.EmbeddingModel = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Give each text's concepts, with their scores and the words behind them."""
    from askance.cli.documents import write_results
    from askance.concepts import load_model
    from askance.concepts.encoded import EncoderModel
    from askance.concepts.results import Loader, describe_all

    format = options.output_format(json, csv, out)
    load: Loader = partial(EncoderModel.built_in, threads)
    if model or fast:
        load = partial(load_model, model, embeddings=embedding_model, offline=offline)
    columns = (
        ["concepts", "scores", "words", "quotes", "error"] if format in SHEETS else ["concepts"]
    )
    results = partial(describe_all, load, processes=threads)
    write_results(table, text, out, format, columns, results, _cells if format in SHEETS else _line)


def _asserted(record: dict[str, Any]) -> list[dict[str, Any]]:
    said = {m["concept"]: m for m in record.get("mentions", ()) if m["stance"] == "asserted"}
    return [said[concept] for concept in record.get("concepts", ())]


def _cells(record: dict[str, Any]) -> dict[str, Any]:
    mentions = _asserted(record)
    return record | {
        "scores": [mention["score"] for mention in mentions],
        "words": [", ".join(mention["words"]) for mention in mentions],
        "quotes": [mention["quote"] for mention in mentions],
    }


def _line(record: dict[str, Any]) -> dict[str, Any]:
    said = [f"{m['concept']} {m['score']:.2f} ({', '.join(m['words'])})" for m in _asserted(record)]
    return record | {"concepts": record.get("error") or said or "none"}
