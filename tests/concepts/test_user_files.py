"""All comments and concepts here are made up."""

import random
import re

import pytest

from askance.concepts import Concept, ConceptReader
from askance.concepts.phrases.matcher import Matcher
from askance.concepts.phrases.notation import LONG_GAP, SHORT_GAP, Notation
from askance.errors import AskanceError


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "mine.toml"
        path.write_text(content, encoding="utf-8")
        return ConceptReader.load(path)

    return load


def new_concept(phrases):
    return f'[concepts.mine]\nlabel = "so"\nweight = 1\nphrases = "{phrases}"\n'


def found(reader, text):
    return [(mention.concept, mention.stance) for mention in reader.read(text)]


def test_a_new_concept_gets_stances_too(load):
    reader = load(new_concept("gift card only"))
    assert reader.concepts["mine"] == Concept("mine", "so", 1.0)
    assert found(reader, "It is gift card only") == [("mine", "asserted")]
    assert found(reader, "It isn't gift card only") == [("mine", "denied")]


def test_extends_a_concept_and_a_list(load):
    reader = load(
        '[lists]\ngoods = "kayak"\n'
        '[concepts.scam-claim]\nweight = 3\nphrases = "grift*"\nexcept = "scam likely"'
    )
    assert reader.concepts["scam-claim"] == Concept("scam-claim", "that it is a scam", 3.0)
    assert found(reader, "Grifters") == found(reader, "Fraud") == [("scam-claim", "asserted")]
    assert found(reader, "scam likely") == []
    assert found(reader, "Where is my kayak") == [("non-delivery", "asserted")]
    assert found(ConceptReader.load(), "Where is my kayak") == []


@pytest.mark.parametrize(
    ("phrase", "matches", "misses"),
    [
        ("red|blue fox", "blue fox", "green fox"),
        ("(dark red|blue) fox", "dark red fox", "red fox"),
        ("the [red|old] fox", "the fox", "the blue fox"),
        ("fox*", "foxes", "outfox"),
        ("red * fox", "red old fox", "red, fox"),
        ("red .. fox", "red and old sly fox", "red, sly fox"),
        ("red ... fox", "red, but sly as an old fox", "red. Fox"),
        ("fox & hen", "A hen. A fox.", "A fox. No hen."),
        ("@edge fox @edge", "Well, fox!", "a fox"),
        ("fox didn't run", "fox did not run", "fox did run"),
        ("5 foxes", "1,200 foxes", "some foxes"),
    ],
)
def test_notation(load, phrase, matches, misses):
    reader = load(new_concept(phrase))
    assert found(reader, matches) == [("mine", "asserted")]
    assert found(reader, misses) == []


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("not toml", "line 1"),
        ("[concept.a]", "'concept' is not one of lists, concepts"),
        ("concepts = 3", "must be a table"),
        ("[concepts]\na = 3", "must be a table"),
        ("[lists]\na = [1]", "must be text"),
        ('[lists]\na = "@a"', "contains itself"),
        ('[lists]\ngoods = "a+b"', "is not a word"),
        ("[concepts.new]\nweight = 1", "needs label and phrases"),
        ('[concepts.spam]\nweight = "high"', "must be a number"),
        ("[concepts.spam]\nweight = nan", "must be finite"),
        ('[concepts.spam]\nlabel = ""', "must not be empty"),
        ("[concepts.spam]\nwieght = 1", "'wieght' is not one of"),
        ('[concepts.spam]\ndenial_asserts = "ham"', "no concept named 'ham'"),
        (new_concept("@nothing"), "no list named @nothing"),
        (new_concept("(a|b"), "brackets"),
        (new_concept("a .."), "first and last"),
        (new_concept("[a]"), "optional"),
        (new_concept("a|"), "is not a word"),
        (new_concept("very"), "no word to look for"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(load, content, complaint):
    with pytest.raises(AskanceError, match=f"mine.toml.*{re.escape(complaint)}"):
        load(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(AskanceError, match="Cannot read concepts from"):
        ConceptReader.load(tmp_path / "absent.toml")


def test_the_matcher_agrees_with_regular_expressions():
    chance = random.Random(2)
    gaps = {" ": "", " .. ": f".{{0,{SHORT_GAP}}}", " ... ": f".{{0,{LONG_GAP}}}"}
    slots = {"a": "a", "b|c": "[bc]", "(a b|d)": "(?:ab|d)", "(c c c)": "ccc", "*": "."}
    patterns = {}
    for _ in range(60):
        parts = [chance.choice(list(kind.items())) for kind in (slots, gaps, slots, gaps, slots)]
        written, pattern = map("".join, zip(*parts, strict=True))
        patterns[Notation({}).parse(written).forms[0]] = pattern
    matcher = Matcher(patterns)
    for _ in range(200):
        letters = "".join(chance.choices("abcdxxx", k=chance.randrange(30)))
        matches = matcher.scan([".", *letters, "."]).find(matcher.select(patterns))
        assert {phrase for phrase, _ in matches} == {
            phrase for phrase, pattern in patterns.items() if re.search(pattern, letters)
        }
