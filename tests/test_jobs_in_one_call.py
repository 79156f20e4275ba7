"""`import askance` offers each job, and each gives what its command gives."""

import json
import subprocess
import sys

import pytest

import askance
from tests.newcomer import askance as command


def records(line):
    return list(map(json.loads, command(f"{line} --json").stdout.splitlines()))


def test_a_bare_import_loads_nothing_and_reaches_everything():
    program = """
import sys, askance
assert [name for name in sys.modules if name.startswith("askance")] == ["askance"]
assert askance.sift.train and askance.watch.Event and askance.topics.LDA
assert askance.concepts.Mention and askance.sites.Checker and askance.errors.AskanceError
assert all(callable(getattr(askance, name)) and name in dir(askance) for name in askance.__all__)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
    with pytest.raises(AttributeError, match="nothing"):
        _ = askance.nothing


def test_finding_concepts(tmp_path):
    text = "It is not a scam, but my parcel never arrived and they refused a refund."
    (table := tmp_path / "texts.jsonl").write_text(json.dumps({"text": text}))
    [found] = records(f"concepts extract {table}")
    assert [each.concept for each in askance.find_concepts(text)] == found["concepts"] != []
