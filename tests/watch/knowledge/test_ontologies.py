"""All ontologies but the real ones are made up."""

import gzip
import json
import random

import pytest
from rdflib import Graph

from askance.errors import AskanceError
from askance.watch.knowledge import FrameReader

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <https://terms.example/> .
:a skos:prefLabel "strike"@en, "Streik"@de ; skos:altLabel "walk-out"@en ; skos:broader :b .
:b skos:prefLabel "Labour policy"@en ; skos:broader :c .
:c skos:prefLabel "economy"@en ; skos:broader :b ; skos:narrower :d .
:d skos:prefLabel "animation (film)"@en .
"""
TABLE = """name,aliases,superclass,gloss,country
Bavarian Liberation Army,BLA;Play,Terrorist-Group,A group based in Graz.,
Terrorist-Group,,Organisation,,
Zorbtek,net;at,Company,,JP
"""


def stix(kind, id, **more):
    return {"type": kind, "id": id, "name": id} | more


OBJECTS = [
    stix("intrusion-set", "Zorb Kitten", description="An Iranian group that targets Peru."),
    *(stix("tool", name) for name in ("at", "Net", "Play", "Cuba", "Kevin")),
    stix("malware", "Oldzorb", revoked=True),
    stix("malware", "Deadzorb", x_mitre_deprecated=True),
    stix("x-mitre-tactic", "Sneaking", x_mitre_shortname="sneak"),
    stix("attack-pattern", "Zorbing", kill_chain_phases=[{"phase_name": "sneak"}]),
    stix("attack-pattern", "Subzorbing", description="Uses [Zorb Kitten](https://a.example)."),
    stix("relationship", "r", relationship_type="subtechnique-of")
    | {"source_ref": "Subzorbing", "target_ref": "Zorbing"},
]
BUNDLE = json.dumps({"type": "bundle", "objects": OBJECTS})
CLUSTER = {"value": "Quux Bear", "meta": {"country": "RU", "synonyms": ["QX-9"]}}
GALAXY = json.dumps({"name": "Threat Actor", "values": [CLUSTER]})


@pytest.fixture
def reader_of(tmp_path):
    def build(content):
        path = tmp_path / "ontology"
        path.write_bytes(gzip.compress(content.encode()))
        return FrameReader.restore(json.loads(json.dumps(FrameReader([path]).stored())))

    return build


def concepts(reader, text):
    return [frame.name for frame in reader.read(text) if frame.kind == "concept"]


def test_figure_one(reader_of):
    [frame] = reader_of(TABLE).read("Authorities suspect the Bavarian Liberation Army.")
    assert (frame.country, frame.gloss_entities) == ("Austria", ("Graz",))
    assert frame.superclasses == ("Terrorist-Group", "Organisation")


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt", "json-ld"])
def test_skos_inflects_and_survives_a_cycle(reader_of, syntax):
    reader = reader_of(Graph().parse(data=SKOS).serialize(format=syntax))
    assert reader.read("strikes")[0].superclasses == ("Labour policy", "economy")
    assert concepts(reader, "Striking, walk outs and animals. Streik.") == ["strike"] * 2
    assert concepts(reader, "LABOUR POLICIES") == ["Labour policy"]
    assert reader.read("animations")[0].superclasses == ("economy", "Labour policy")
    assert (reader.topic("Walk-outs"), reader.topic("golf")) == ("strike", None)


@pytest.mark.parametrize("context", ["URL", ["URL"], {"@import": "URL"}])
def test_a_context_elsewhere_is_refused(reader_of, tmp_path, context):
    (tmp_path / "context.json").write_text('{"@context": {}}')
    document = json.dumps({"@context": context}).replace("URL", f"{tmp_path.as_uri()}/context.json")
    with pytest.raises(AskanceError, match="will not fetch"):
        reader_of(document)


def test_stix(reader_of):
    reader = reader_of(BUNDLE)
    actor, technique = reader.read("zorb kitten and subzorbing")
    assert actor.country == "Iran" and technique.gloss_entities == ("Zorb Kitten",)
    assert {"Zorbing", "Sneaking"} < set(technique.superclasses)
    assert not concepts(reader, "Oldzorb and Deadzorb")
    assert concepts(reader, "Play ransomware and the Net utility") == ["Play", "Net"]
    assert [f.area for f in reader.read("Zorb Kitten hit Cuba.")] == ["Iran", "Cuba"]


@pytest.mark.parametrize("content", [BUNDLE, TABLE], ids=["stix", "table"])
@pytest.mark.parametrize(
    "text", ["Play at the net with Kevin.", "play at net", "NET PROFIT AT PLAY", "Try Google Play."]
)
def test_ordinary_words_are_no_aliases(reader_of, content, text):
    assert not concepts(reader_of(content), text)


def test_misp(reader_of):
    [frame] = reader_of(GALAXY).read("qx 9")
    assert (frame.name, frame.area, frame.superclasses) == (
        "Quux Bear",
        "Russia",
        ("Threat Actor",),
    )


def test_a_table_of_capitalised_common_nouns(reader_of):
    reader = reader_of("Name,Parent\nWheat,Grain\nCrude oil,Fuel\nIran,Country\n")
    features = reader.features(reader.read("Iran buys wheat and sells crude oils."))
    assert set(features.topics) == {"Wheat", "Grain", "Crude oil", "Fuel", "Iran", "Country"}
    assert features.areas == {"Iran": 1}


@pytest.mark.parametrize("content", [SKOS, TABLE, BUNDLE, GALAXY], ids=range(4))
def test_damage_gives_a_clear_error_or_an_ontology(reader_of, content):
    rng, refused = random.Random(0), 0
    for _ in range(40):
        at = rng.randrange(len(content))
        try:
            reader_of(content[:at] + rng.choice('",<[{') + content[at + rng.randrange(9) :])
        except AskanceError:
            refused += 1
    assert refused


def test_real_ontologies(real_data):
    reader = FrameReader(sorted((real_data / "ontology").glob("*.gz")))
    features = reader.features(reader.read("Fancy Bear ran Mimikatz during the earthquakes."))
    assert {"APT28", "Mimikatz", "natural disaster"} < set(features.topics)
    assert set(features.areas) == {"Russia"}
