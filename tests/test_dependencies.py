"""The source relies on no package that is installed only because another one needs it."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
FOR_USERS = [
    *map(Requirement, PROJECT["dependencies"]),
    *(Requirement(line) for extra in Requirement(*EXTRAS["all"]).extras for line in EXTRAS[extra]),
]


def imported_modules():
    for file in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_whatever_the_source_imports_is_declared():
    declared = {canonicalize_name(each.name) for each in FOR_USERS}
    provided = {
        package
        for package, distributions in packages_distributions().items()
        if declared & set(map(canonicalize_name, distributions))
    }
    imported = {module.partition(".")[0] for module in imported_modules()}
    assert imported - provided - {*sys.stdlib_module_names, "compression"} == {"askance"}


def test_each_dependency_has_a_lower_bound():
    assert [each.name for each in FOR_USERS if ">=" not in str(each.specifier)] == []


def test_the_main_job_needs_no_extra_and_a_missing_one_is_named(knowledge, tmp_path):
    extras = {canonicalize_name(each.name) for each in FOR_USERS[len(PROJECT["dependencies"]) :]}
    absent = [
        package
        for package, distributions in packages_distributions().items()
        if extras & set(map(canonicalize_name, distributions)) and package != "tests"
    ]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    program += "from askance.cli import main; main()"

    def run(line):
        command = [sys.executable, "-c", program, *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "sites.parquet").write_bytes(b"PAR1")
    assert "SUSPICIOUS" in run("check --offline paypa1.example").stdout
    for line, extra in [
        ("check --offline paypa1.example --out result.parquet", "parquet"),
        ("check --offline --input sites.parquet", "parquet"),
        ("topics sweep posts.csv --chart sweep.png", "plots"),
    ]:
        assert f'"askance[{extra}]"' in run(line).stderr
