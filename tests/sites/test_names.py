import random

import pytest

from askance.sites import Address, Kind
from askance.sites.scoring.model import default_model
from askance.sites.scoring.names import entries_of, name_features


def domain(name, ending="com"):
    return Address(f"{name}.{ending}", f"{name}.{ending}", Kind.DOMAIN, name)


def test_a_name_scores_the_same_alone_or_in_any_batch():
    rng, names = random.Random(0), default_model().names
    sites = [domain("".join(rng.choices("abc-1", k=rng.randint(1, 12)))) for _ in range(100)]
    assert names.log_odds(sites) == pytest.approx([names.log_odds([site])[0] for site in sites])


def test_the_slots_that_stored_models_rely_on_stay_put():
    rows, slots, _ = entries_of(name_features([domain("a")]))
    assert rows.tolist() == [0] * 11  # ^, a, $, ^a, a$, ^a$ and five traits.
    assert slots.tolist() == [
        99819,
        995409,
        261329,
        334707,
        282310,
        1011858,
        1025505,
        281716,
        720026,
        172135,
        350663,
    ]


def test_a_tenants_score_does_not_depend_on_its_host():
    tenants = [Address(f"pots.{h}", f"pots.{h}", Kind.TENANT, "pots") for h in ("a.top", "b.org")]
    first, second = default_model().names.log_odds(tenants)
    assert first == second
