"""Yes and no, as people write them in a table."""

from askance.files.rows import column_name

_ANSWERS = {
    **dict.fromkeys(["yes", "y", "in", "1", "1.0", "1,0", "1.00", "1,00", "true", "t"], True),
    **dict.fromkeys(["no", "n", "out", "0", "0.0", "0,0", "0.00", "0,00", "false", "f"], False),
    **dict.fromkeys(["relevant", "in domain", "on topic", "✓", "✔", "✅"], True),
    **dict.fromkeys(["irrelevant", "not relevant", "out of domain", "off topic", "❌"], False),
    **dict.fromkeys(["on", "ontopic", "in scope", "expected", "ja", "oui", "si", "sí"], True),
    **dict.fromkeys(["off", "offtopic", "not on topic", "out of scope", "nein", "non"], False),
    **dict.fromkeys(["wahr", "vrai", "verdadero", "☑"], True),  # Spreadsheets translate TRUE.
    **dict.fromkeys(["falsch", "faux", "falso", "☐", "✗", "✘"], False),
}


def answer_in(cell: object) -> bool | None:
    """Yes or no, however it is spelled; None for anything else."""
    words = column_name(str(cell)).strip(".!'\"\ufe0f").replace("_", " ")
    return None if str(cell).startswith("-") else _ANSWERS.get(words)
