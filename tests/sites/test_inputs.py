import pytest

from askance.sites.comments.tables import read_comments


@pytest.mark.parametrize(
    ("written", "ratings", "warnings"),
    [
        (["4", "4/10", "4,5 out of 5", "1 star", "★★☆☆☆", ""], [4, 2, 4.5, 1, 2, None], 0),
        (["4", "9"], [None, None], 1),
        (["4", "fine"], [4, None], 1),
    ],
)
def test_ratings_are_stars_out_of_five(tmp_path, written, ratings, warnings):
    rows = "".join(f"a.example;Made up.;{rating}\n" for rating in written)
    (path := tmp_path / "comments.csv").write_text(f"domain;text;rating\n{rows}", encoding="utf-8")
    heard = []
    assert [comment.rating for comment in read_comments(path, heard.append)] == ratings
    assert len(heard) == warnings
