"""The page of limits against the code, and the limits that no other test passes."""

import json
import re
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from pkgutil import resolve_name
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pypdf
import pytest
from numpy.lib.format import write_array_header_1_0

from askance.community.rates import Rate
from askance.errors import AskanceError
from askance.files import models, office, workbooks
from askance.files.output import open_writer
from askance.files.rows import DEEPEST_NESTING, MOST_COLUMNS
from askance.files.tables import open_table
from askance.files.toml import TABLE, read_toml
from askance.store import backup
from askance.watch.documents.examples import MOST_EXAMPLES, read_examples
from askance.watch.knowledge import formats
from askance.watch.profiles import Profiles, syntax
from askance.watch.searches.taxonomy import read_taxonomy

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "limits.md").read_text("utf-8")
STATED = re.findall(r"(?m)^\| [^|]+ \| ([^|]+) \|.* `([\w.]+)` \|$", PAGE.partition("## Limits")[2])
UNITS = {"": 1, "MB": 10**6, "GB": 10**9, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
DEEP = "[" * 20_000 + "]" * 20_000
HEADER = json.dumps({"format": 1, "kind": "made-up", "settings": {}})


def constant(name):
    return resolve_name(f"askance.{name}")


def written(path, content):
    path.write_text(content)
    return path


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def parts_of(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows_of(path):
    with open_table(path) as table:
        return list(table)


def test_the_figures_on_the_page_are_the_codes():
    assert len(STATED) == len(re.findall(r"(?m)^\| (?!What)", PAGE.partition("## Limits")[2])) > 0
    for figure, name in STATED:
        if isinstance(value := constant(name), Rate):
            assert figure == f"{value.most:,} in {value.minutes:,} minutes", name
        else:
            number, _, unit = figure.partition(" ")
            assert int(number.replace(",", "")) * UNITS[unit] == value, name


def test_every_rate_is_on_the_page():
    sources = (ROOT / "src" / "askance" / "community").glob("*.py")
    made = sum(path.read_text("utf-8").count(' Rate("') for path in sources)
    assert made == len({name for figure, name in STATED if figure.endswith("minutes")})


@pytest.mark.parametrize(
    ("name", "wording"),
    [
        ("community.credentials.SESSION_LIFE", "as digests | {} days"),
        ("community.credentials.OPENID_TOKEN_LIFE", "with OpenID Connect, {} days"),
        ("community.scorer.KEPT_CHECKS", "The last {:,}, each"),
        ("community.uploads.KEPT_DAYS", "Uploaded lists | The database | {} days"),
        ("watch.alerts.pseudonyms.KEEP_DAYS", "{} days, or `--keep-days`"),
        ("watch.alerts.recording.EXCERPT", "the first {} characters"),
    ],
)
def test_what_is_kept_is_as_the_page_says(name, wording):
    value = constant(name)
    assert wording.format(value.days if isinstance(value, timedelta) else value) in PAGE


def test_columns(tmp_path):
    def table(columns):
        return written(tmp_path / "t.csv", ",".join(f"c{n}" for n in range(columns)) + "\n1,2\n")

    assert len(rows_of(table(MOST_COLUMNS))) == 1
    with pytest.raises(AskanceError, match="columns"):
        rows_of(table(MOST_COLUMNS + 1))


def test_a_text_counts_for_each_cell_that_shares_it(tmp_path, monkeypatch):
    with open_writer(path := tmp_path / "t.xlsx", "xlsx", ["text"]) as writer:
        writer.write([{"text": "x"}])
    cells = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 101))
    parts = {
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 1000}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    assert len(rows_of(zipped(path, parts_of(path) | parts))) == 99
    monkeypatch.setattr(workbooks, "LARGEST_EXPANSION", 100_000)
    with pytest.raises(AskanceError, match="its cells hold over"):
        rows_of(path)


def test_tags_in_a_word_file(tmp_path):
    docx.Document().save(empty := BytesIO())
    parts = parts_of(empty) | {"word/document.xml": "<r/>" * office.MOST_TAGS}
    with pytest.raises(AskanceError, match="tags"):
        office.read_text(zipped(tmp_path / "t.docx", parts))


def test_the_time_for_a_pdf(tmp_path, monkeypatch):
    pdf = pypdf.PdfWriter()
    pdf.add_blank_page(100, 100)
    pdf.write(path := tmp_path / "t.pdf")
    monkeypatch.setattr(office, "MOST_SECONDS", -1)
    with pytest.raises(AskanceError, match="seconds to read"):
        office.read_text(path)


@pytest.mark.parametrize("read", [Profiles.load, read_taxonomy])
def test_yaml_aliases_count_as_what_they_stand_for(tmp_path, monkeypatch, read):
    path = written(tmp_path / "t.yaml", "ada: &same [travel, law]\nben: *same\n")
    monkeypatch.setattr(syntax, "MOST_VALUES", 9)
    assert read(path)
    monkeypatch.setattr(syntax, "MOST_VALUES", 8)
    with pytest.raises(AskanceError, match=r"t\.yaml.*aliases"):
        read(path)


def test_a_dotted_key(tmp_path):
    def read(parts):
        return read_toml(written(tmp_path / "t.toml", "a." * (parts - 1) + "a = 1"), {"a": TABLE})

    assert read(DEEPEST_NESTING)
    with pytest.raises(AskanceError, match="nested"):
        read(DEEPEST_NESTING + 1)


@pytest.mark.parametrize(
    ("module", "limit", "read"),
    [(syntax, "_LARGEST", Profiles.load), (formats, "LARGEST_FILE", formats.read_ontology)],
)
def test_the_size_of_settings(tmp_path, monkeypatch, module, limit, read):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(AskanceError, match="larger than"):
        read(written(tmp_path / "t.yaml", "ada: [law]\n"))


def test_xml_entities_may_abbreviate_but_not_multiply(tmp_path):
    def read(entity):
        levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(5))
        text = f"""<!DOCTYPE r [<!ENTITY e0 "grain">{levels}]>
            <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
                   xmlns="http://www.w3.org/2004/02/skos/core#">
            <Concept><prefLabel>&{entity};</prefLabel></Concept></r:RDF>"""
        return formats.read_ontology(written(tmp_path / "t.rdf", text))

    assert read("e0")[0].name == "grain"
    with pytest.raises(AskanceError, match="entities"):
        read("e5")


@pytest.mark.parametrize(
    ("read", "content"),
    [
        (Profiles.load, DEEP),
        (formats.read_ontology, DEEP),
        (formats.read_ontology, '{"@context": ' + "[" * 700 + "]" * 700 + "}"),
        (formats.read_ontology, "@prefix s: <a:> .\ns:a s:b " + "[s:b " * 2000),
    ],
    ids=["profiles", "STIX", "JSON-LD", "Turtle"],
)
def test_deep_settings_are_refused(tmp_path, read, content):
    with pytest.raises(AskanceError):
        read(written(tmp_path / "deep", content))


def test_a_model_is_measured_before_it_is_read(tmp_path, monkeypatch):
    def load(parts):
        return models.load_model(zipped(tmp_path / "t.model", parts), "made-up")

    with pytest.raises(AskanceError, match="damaged"):
        load({"model.json": DEEP})
    write_array_header_1_0(
        claim := BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": (2**55,)}
    )
    with pytest.raises(AskanceError, match="damaged"):
        load({"model.json": HEADER, "weights.npy": claim.getvalue()})
    monkeypatch.setattr(models, "LARGEST_HEADER", len(HEADER))
    assert load({"model.json": HEADER}).settings == {}
    with pytest.raises(AskanceError, match="of settings"):
        load({"model.json": HEADER + " "})
    with pytest.raises(AskanceError, match="of settings"):
        models.save_model(tmp_path / "u.model", "made-up", models.Stored({"a": "b"}, {}))
    monkeypatch.setattr(models, "MAX_UNPACKED_BYTES", len(HEADER) - 1)
    with pytest.raises(AskanceError, match="unpacks"):
        load({"model.json": HEADER})


@pytest.mark.parametrize(
    "header", [DEEP, " " * backup.LARGEST_HEADER + '{"format": 1}'], ids=["deep", "long"]
)
def test_the_header_of_a_backup(tmp_path, header):
    path = zipped(tmp_path / "t.zip", {"backup.json": header, "askance.db": ""})
    with pytest.raises(AskanceError, match="damaged"):
        backup.restore(path, tmp_path / "t.db")


def test_example_documents(tmp_path):
    path = written(tmp_path / "t.jsonl", '{"text": "grain"}\n' * (MOST_EXAMPLES + 1))
    with pytest.raises(AskanceError, match="Use a sample"):
        read_examples(str(path), print)
