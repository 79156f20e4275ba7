import random
from itertools import accumulate

import pytest

from askance.text import spellings


@pytest.mark.parametrize("slot_bits", [1, 4, 17])
def test_tokens_are_numbered_as_a_dictionary_would(monkeypatch, slot_bits):
    monkeypatch.setattr(spellings, "_SLOT_BITS", slot_bits)
    monkeypatch.setattr(spellings, "_AT_ONCE", 25)
    rng, numbering, expected = random.Random(0), spellings.Spellings(), {}
    words = ["a" * size + end for size in range(20) for end in ("a", "b", "é", "骗")]
    for _ in range(50):
        texts = [rng.choices(words, k=rng.randrange(30)) for _ in range(rng.randrange(1, 5))]
        numbers, ends = numbering.number([rng.choice([" ", "  "]).join(t).encode() for t in texts])
        assert list(numbers) == [expected.setdefault(w, len(expected)) for t in texts for w in t]
        assert list(ends) == list(accumulate(map(len, texts)))
    assert numbering.written == list(expected)
