import json

from askance.sites.scoring.model import DEFAULT_MODEL, default_model
from recipes.addresses import phishing_links


def test_the_shipped_model_is_small_and_the_issuer_weighs_little():
    assert DEFAULT_MODEL.stat().st_size < 4_000_000
    assert max(map(abs, default_model().weights.issuer.values())) <= 0.2


def test_the_recipe_tests_on_later_dates_and_unseen_sites(knowledge, tmp_path):
    (tmp_path / "urls").mkdir()
    feeds = {
        "openphish": [
            ("https://a.example/1", "2025-01-01"),
            ("https://a.example/2", "2025-02-01"),
            ("https://new.a.example/", "2026-06-01"),
            ("https://b.example/", "2026-06-01"),
        ],
        "jpcert": [("https://c.example/", "2025-05-02")],
    }
    for feed, rows in feeds.items():
        lines = (json.dumps({"url": url, "date": day}) for url, day in rows)
        (tmp_path / "urls" / f"phishing_{feed}.jsonl").write_text("\n".join(lines))
    found = [
        (link.address.host, link.part) for link in phishing_links(tmp_path, knowledge.ownership)
    ]
    assert found == [("a.example", "train"), ("c.example", "tune"), ("b.example", "test")]
