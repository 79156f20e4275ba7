"""A user's labelled sites, read from a table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from askance.errors import AskanceError
from askance.files.rows import column_name
from askance.files.tables import Row, Table, open_table
from askance.files.values import DateOrder, date_readings, is_missing, number_readings
from askance.sites.checker import Checker
from askance.sites.facts import COLUMNS, DECLARED, STATED, Case, ValueType
from askance.sites.inputs import SITE_COLUMNS, query_of
from askance.sites.report import Problem

SCAM_LABELS = "scam phishing malware malicious fraud fraudulent fake bad 1 true yes".split()
HONEST_LABELS = "legit presumed_legit legitimate honest benign safe good 0 false no".split()


@dataclass(frozen=True)
class Examples:
    cases: Sequence[Case]
    scam: NDArray[np.bool_]
    columns: Mapping[str, ValueType]  # Beyond the built-in features.
    today: date

    @property
    def sites(self) -> list[str]:
        return [case.address.site for case in self.cases]

    def take(self, indices: NDArray[np.intp]) -> "Examples":
        cases = [self.cases[index] for index in indices]
        return Examples(cases, self.scam[indices], self.columns, self.today)


def read_examples(
    source: str | Path,
    checker: Checker,
    warn: Callable[[str], None],
    *,
    label: str = "label",
    scam_labels: Collection[str] = (),
    ignore: Collection[str] = (),
    columns: Mapping[str, ValueType] | None = None,
    date_order: DateOrder | None = None,
) -> Examples:
    """Unless `columns` says which, every further column is a feature. `warn` hears of bad rows."""
    with open_table(
        source, expect=[*SITE_COLUMNS, label, *COLUMNS], marks=[label], date_order=date_order
    ) as table:
        table.require(*SITE_COLUMNS)
        label = table.require(label)
        unwanted = {label, "id", *map(table.require, ignore)}
        rows = list(table)
        if columns is None:
            columns = _further_columns(table, rows, unwanted | {*SITE_COLUMNS, *STATED}, warn)
        types = {
            name: type for name, type in (COLUMNS | dict(columns)).items() if name not in unwanted
        }
        found = checker.investigate(query_of(row, table, types) for row in rows)
        cases, labels = [], []
        for row, findings in zip(rows, found, strict=True):
            if isinstance(findings, Problem):
                warn(f"{findings.error} The row is left out.")
            elif is_missing(row.cells.get(label)):
                warn(f"{table.name}, {row.place} has no {label}, and is left out.")
            else:
                cases.append(findings.case)
                labels.append(column_name(str(row.cells[label])))
    return Examples(cases, _is_scam(labels, scam_labels), columns, checker.today)


def _further_columns(
    table: Table, rows: Sequence[Row], taken: set[str], warn: Callable[[str], None]
) -> dict[str, ValueType]:
    columns: dict[str, ValueType] = {}
    for name in table.columns:
        values = [value for row in rows if not is_missing(value := row.cells.get(name))][:1000]
        if name in taken or not values:
            continue
        if name in DECLARED or name[0] in "@#":
            warn(f"The column {name!r} is left out, since Askance uses that name. Rename it.")
        # A column of numbers stays one despite a typing error, which then spoils only its row.
        elif np.mean([bool(number_readings(value)) for value in values]) >= 0.9:
            columns[name] = "number"
        elif np.mean([bool(date_readings(value)) for value in values]) >= 0.9:
            columns[name] = "date"
        else:
            columns[name] = "text"
    return columns


def _is_scam(labels: list[str], scam_labels: Collection[str]) -> NDArray[np.bool_]:
    labels = [label.removesuffix(".0").removesuffix(",0") for label in labels]
    if not scam_labels and (strange := set(labels) - {*SCAM_LABELS, *HONEST_LABELS}):
        raise AskanceError(
            f"Cannot tell whether the label {min(strange)!r} means a scam. Label sites 'scam' or "
            "'legit', or name each label that means a scam with --scam."
        )
    # Otherwise the scams under a misspelt label would be learned as honest.
    if unused := [label for label in scam_labels if column_name(label) not in labels]:
        found = ", ".join(sorted(set(labels))[:20])
        raise AskanceError(f"No row has the label {unused[0]!r}. The labels: {found}.")
    scam = np.isin(labels, [column_name(label) for label in scam_labels] or SCAM_LABELS)
    if scam.all() or not scam.any():
        raise AskanceError(
            f"Both kinds are needed, and there are {scam.sum()} scams among {len(scam)} sites."
        )
    return scam
