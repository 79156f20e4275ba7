"""`askance watch compare`"""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from askance.cli import options
from askance.cli.console import ProgressBar, say
from askance.cli.printing import print_json, print_table, write_page
from askance.cli.watch import assignments, explaining
from askance.errors import AskanceError

if TYPE_CHECKING:
    from askance.watch.documents.comparison import Result


def compare(
    table: assignments.Examples,
    on_topic: assignments.OnTopic = None,
    off_topic: assignments.OffTopic = None,
    all_on_topic: assignments.AllOnTopic = False,
    test: Annotated[
        str | None, Option(metavar="TABLE", help="Test on these, and do not cross-validate.")
    ] = None,
    test_off_topic: Annotated[
        str | None, Option(metavar="FOLDER", help="The off-topic documents of the test.")
    ] = None,
    clusters: Annotated[int, Option(min=2, max=50, metavar="N", help="How many to make.")] = 2,
    ontology: explaining.Ontologies = None,
    area_level: explaining.Level = "country",
    names: explaining.Names = None,
    spacy: explaining.Spacy = None,
    text: options.DocumentText = "text",
    seed: options.Seed = 0,
    chart: options.Chart = None,
    json: options.Json = False,
) -> None:
    """Compare words, entities, and topics and areas: under an SVM, and by clustering."""
    from askance.watch.documents import comparison
    from askance.watch.documents.chart import comparison_chart
    from askance.watch.knowledge import FrameReader

    options.check_chart(chart)
    if test_off_topic and not test:
        raise AskanceError("--test-off-topic needs --test, for the on-topic documents.")
    reader = FrameReader(ontology or (), level=area_level, names=names, spacy=spacy)
    expected = assignments.examples_in(table, text, on_topic, off_topic, all_on_topic)
    column = None if test_off_topic else on_topic
    observed = assignments.examples_in(test, text, column, test_off_topic) if test else []
    with ProgressBar("Comparing"):
        results = comparison.compare(
            expected, observed, reader=reader, clusters=clusters, seed=seed
        )
    if not results[0].scores:
        tested = "The SVM needs 2 or more documents on each side, so there are only clusters."
    elif observed:
        tested = f"An SVM learned {len(expected):,} documents, and was tested on {len(observed):,}."
    else:
        tested = f"An SVM was cross-validated on {len(expected):,} documents."
    if not ontology:
        tested += " Without an ontology there are areas, but no topics."
    say(tested)
    if json:
        print_json(map(_record, results))
    else:
        _print_tables(results)
    if chart:
        write_page(chart, comparison_chart(results, [each.on_topic for each in expected], tested))


def _record(result: "Result") -> dict[str, Any]:
    clusters = [
        {"documents": each.documents, "on_topic": each.on_topic}
        | each.similarity._asdict()
        | {"typical": each.features}
        for each in result.clusters
    ]
    scores = result.scores._asdict() if result.scores else {}
    return {
        "features": result.features,
        **scores,
        **result.similarity._asdict(),
        "clusters": clusters,
    }


def _print_tables(results: list["Result"]) -> None:
    records = [_record(result) for result in results]
    print_table(records, [name for name in records[0] if name != "clusters"], places=3)
    print(flush=True)
    clusters = [
        {"features": record["features"], "cluster": number, **cluster}
        for record in records
        for number, cluster in enumerate(record["clusters"], 1)
    ]
    print_table(clusters, places=3)
