"""python -m recipes.private FOLDER, which keeps the costly steps. Remove it to start afresh."""

import json
import random
import sys
from pathlib import Path

import numpy as np
from scipy.linalg import solve
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from askance.concepts.embeddings import Embedder
from askance.encoder import default_encoder
from askance.files.batches import batched
from askance.watch.profiles.private import DEFAULT
from recipes.private import teachers, texts
from recipes.private.training import Example, fit

BATCH = 5_000
EVEN_AT, SHARPNESS = -0.1, 7  # Of the teachers' score, which is 1 for private and -1 for work.


def unlabelled(private, work):
    """What is worth the teachers' time: whatever a quick model suspects, and a few others."""

    def suspected(candidates, embed, count):
        sides = [True] * len(private) + [False] * len(work)
        quick = LogisticRegression(C=10).fit(embed(private + work), sides)
        scores = [quick.decision_function(embed(batch)) for batch in batched(candidates, BATCH)]
        order = np.argsort(-np.concatenate(scores))
        others = np.random.default_rng(0).choice(order[count:], count // 4, replace=False)
        return [candidates[place] for place in [*order[:count], *others]]

    english = Embedder()
    foreign = {word for each in texts.LANGUAGES for word in texts.common_words(each, 15_000)}
    return [
        *suspected(texts.common_words("en", 90_000), english, 14_000),
        *suspected(sorted(set(texts.passages(30_000))), english, 7_000),
        *suspected(sorted(foreign), default_encoder().vectors, 10_000),
        *texts.recombined(private + work, 4_000),
        *texts.personal_titles(2_000),
    ]


def taught(labelled, searches, folder):
    """Each one's chance of being private, by a kernel ridge regression on the teachers' vectors."""
    known = teachers.vectors([each.search for each in labelled], folder)
    sides = np.array([2 * each.private - 1 for each in labelled], np.float32)
    likeness = np.exp(2 * (known @ known.T - 1))
    likeness[np.diag_indices(len(known))] += [0.3 / each.weight for each in labelled]
    shares = solve(likeness, sides, assume_a="pos", overwrite_a=True)
    batches = np.array_split(teachers.vectors(searches, folder), len(searches) // BATCH + 1)
    scores = np.concatenate([np.exp(2 * (batch @ known.T - 1)) @ shares for batch in batches])
    return expit(SHARPNESS * (scores - EVEN_AT)).tolist()


def examples(folder):
    private, work, real = texts.made_up("private"), texts.made_up("work"), texts.real_work(4_000)
    if not (path := folder / "pool.json").exists():
        path.write_text(json.dumps(unlabelled(private, work)))
    pool, rng = sorted(set(json.loads(path.read_text())) - {*private, *work}), random.Random(0)

    made_up = [Example(s, 1, 0) for s in private] + [Example(s, 0) for s in work]
    sure = made_up + [Example(search, 0, weight=0.4) for search in real]
    # Most of these are questions of scholarship or sport. Those that are not will be outvoted.
    doubtful = [Example(search, 0, weight=0.08) for search in texts.personal_titles(2_000)]
    chances = taught(sure + doubtful, pool, folder)
    learned = [Example(s, chance, weight=0.4) for s, chance in zip(pool, chances, strict=True)]
    natural = {*texts.passages(30_000), *(search for search in pool if " " not in search)}
    learned = [
        each._replace(added=0) if each.private > 0.9 and each.search in natural else each
        for each in learned
    ]
    words = [each for each in learned if " " not in each.search and abs(each.private - 0.5) > 0.4]
    framed = [
        each._replace(search=texts.framed(each.search, rng), weight=0.5)
        for each in made_up + rng.sample(words, 5_000)
    ]
    framed += [Example(search, 1, 0, 0.4) for search in texts.elaborated(5_000, rng)]
    sought = [search for search in work * 3 + real if 2 <= len(search.split()) <= 6]
    additions = [search for search in private for _ in range(4 ** max(0, 3 - len(search.split())))]
    added = [
        Example(texts.with_added(rng.choice(sought), rng.choice(additions), rng), None, 1, 0.4)
        for _ in range(20_000)
    ]
    more = [Example(search, 0, weight=0.3) for search in set(texts.real_work(12_000)) - set(real)]
    return [*sure, *made_up, *learned, *framed, *added, *sorted(more)]


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    fit(examples(folder), texts.real_work(80_000)).save(DEFAULT, default_encoder())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
