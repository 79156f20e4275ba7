import json
import random
from contextlib import suppress

import pytest

from askance.errors import AskanceError
from askance.watch.searches.taxonomy import implied_taxonomy, read_taxonomy, siblings

TREE = {"home": ["café", "no"], "work": ["007"]}
FILES = {
    "tree.json": json.dumps(TREE),
    "parents.json": '{"café": "home", "no": "home", "007": "work", "home": null}',
    "tree.yaml": "home:\n  - café\n  - no\nwork: [007]\n",
    "table.csv": "Child;Parent\r\ncafé;home\r\nno;home\r\n007;work\r\nhome;\r\n",
    "rows.json": json.dumps([{"label": c, "parent": p} for p in TREE for c in TREE[p]]),
    "rows.jsonl": "\n".join(json.dumps({"child": c, "parent": p}) for p in TREE for c in TREE[p]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_same(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FILES[name].encode(encoding))
    assert read_taxonomy(tmp_path / name) == TREE


def test_a_tree_may_be_nested(tmp_path):
    (tmp_path / "t.yaml").write_text("all:\n  home: [a, b]\n  work: [c, {d: [e]}]")
    expected = {"all": ["home", "work"], "home": ["a", "b"], "work": ["c", "d"], "d": ["e"]}
    assert read_taxonomy(tmp_path / "t.yaml") == expected


@pytest.mark.parametrize("content", ["", "{}", '{"a": []}', '{"a": [true]}', "a,b\n1,2", "{a: ["])
def test_what_is_no_taxonomy_is_refused(tmp_path, content):
    (tmp_path / "t.json").write_text(content)
    with pytest.raises(AskanceError, match=r"t\.json"):
        read_taxonomy(tmp_path / "t.json")


def test_damage_never_crashes(tmp_path):
    draw = random.Random(0)
    for name, content in [*FILES.items(), ("cycle.yaml", "a: &x [b, *x]")] * 20:
        cut = draw.randrange(len(content))
        (tmp_path / name).write_text(content[:cut] + draw.choice('[{":,\n') + content[cut + 1 :])
        with suppress(AskanceError):
            assert all(read_taxonomy(tmp_path / name).values())


def test_labels_imply_their_parents():
    labels = ["Computers/Web.Design", "Computers/Graphics", "rec.sport.hockey", "St. Louis", "x"]
    assert implied_taxonomy(labels) == {
        "Computers": ["Computers/Graphics", "Computers/Web.Design"],
        "rec.sport": ["rec.sport.hockey"],
    }


def test_siblings_share_any_parent():
    found = siblings({"p": ["a", "b", "unknown"], "q": ["b", "c"]}, ["a", "b", "c", "d"])
    assert found == {"a": ["b"], "b": ["a", "c"], "c": ["b"], "d": []}


@pytest.mark.parametrize("name", ["tree.yaml", "parents.json", "table.csv"])
def test_a_windows_code_page_gives_the_same(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name].encode("cp1252"))
    assert read_taxonomy(tmp_path / name) == TREE


@pytest.mark.parametrize("content", ["home: [a]\nhome: [b]", '{"home": ["a"], "home": ["b"]}'])
def test_a_parent_given_twice_does_not_lose_its_first_children(tmp_path, content):
    (tmp_path / "t.yaml").write_text(content)
    with pytest.raises(AskanceError, match=r"t\.yaml: 'home' is given twice"):
        read_taxonomy(tmp_path / "t.yaml")
