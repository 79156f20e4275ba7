from dataclasses import asdict

import numpy as np
import pytest

from askance.sites.scoring.model import DEFAULT_MODEL, default_model
from recipes.site_model import build_default_model


def test_the_shipped_model_is_small_and_the_issuer_weighs_little():
    assert DEFAULT_MODEL.stat().st_size < 3_000_000
    assert max(map(abs, default_model().weights.issuer.values())) <= 0.2


def test_the_recipe_rebuilds_the_shipped_model(real_data, knowledge):
    rebuilt, shipped = build_default_model(real_data), default_model()
    for name, weights in asdict(shipped.weights).items():
        assert getattr(rebuilt.weights, name) == pytest.approx(weights, abs=0.05)
    assert np.corrcoef(rebuilt.names.weights, shipped.names.weights)[0, 1] > 0.99
