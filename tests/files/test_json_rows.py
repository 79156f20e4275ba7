import random

import pytest

from askance.files.json_rows import read_json_block, read_json_lines


@pytest.mark.parametrize("seed", range(5))
def test_a_block_of_json_lines_is_read_as_its_lines_are(seed):
    draw = random.Random(seed)
    values = ['"a"', '" a\\n"', '""', "null", "NaN", "1.5", "true", "9" * 30, "[1]", '{"A": [""]}']
    values += [
        '"\\ud83d"',
        '"\\ud83d\\ude00"',
        '"a\tb"',
        '"\udcff"',
        "[" * 150 + "]" * 150,
        "1e999",
    ]

    def line():
        keys = draw.choices(["text", "id", "Text", "a b"], k=draw.randrange(4))
        record = ", ".join(f'"{key}": {draw.choice(values)}' for key in keys)
        form = draw.choice(
            ["{%s}"] * 6 + ["{%s},\r", "\ufeff{%s}", "{%s", "# %s", '"a"%.0s', "%.0s"]
        )
        return form % record

    lines = [line() for _ in range(400)]
    block = "\n".join(lines).encode(errors="surrogateescape")
    expected = [row[:3] for row in read_json_lines(enumerate(lines, 7), "text")]
    assert list(read_json_block(7, block, "text")) == expected
