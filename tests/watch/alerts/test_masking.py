import pytest

from askance.watch.alerts.masking import masked

VALE = "imogen.vale@corp.example"


@pytest.mark.parametrize(
    ("user", "text", "left"),
    [
        (VALE, "Imogen Vale appraisal", "P appraisal"),
        (VALE, "VALE, Imogen; imogen's bonus", "P; P's bonus"),
        (VALE, f"from:{VALE} to:ben@corp.example", "from:P to:ben@corp.example"),
        (VALE, "ivale imogenvale2026 valei ValeCVDraft.pdf cv_vale", "P2026 P.pdf cv_P"),
        (VALE, "valence of corp example", "valence of corp example"),
        ("CORP\\jsmith", "john smith merger", "P merger"),
        ("jdoe2", "doe review, jdoe2 review", "P review P review"),
        ("adabyron", "byron, ada", "P"),
        ("AdaByron", "ada pay", "P pay"),
        ("sobrien", "Sean OBrien pay", "P pay"),
        ("sean.obrien", "O'Brien pay", "P pay"),
        ("lukasz.zolc", "Łukasz Żółć umowa", "P umowa"),
        ("j.mueller", "Mu\u0308ller Muller Gehalt", "P Gehalt"),
        ("José Ruiz-Díaz", "diaz or jose", "P or P"),
        ("li.wu", "wu li list", "P list"),
        ("u100234", "payslip 100234 of 2026", "payslip P of 2026"),
        ("山田 太郎", "山田の評価", "Pの評価"),
        ("carlos", "car hire", "car hire"),
    ],
)
def test_no_part_of_a_name_is_left(user, text, left):
    assert masked([text], [user], "P")[0].replace(",", "") == left


def test_a_reason_does_not_give_away_what_the_search_hid():
    texts = ["john smith bid", "Words that point to law: bid, john."]
    assert masked(texts, ["jsmith"], "P")[1] == "Words that point to law: bid, P."


def test_an_alias_is_masked_too():
    assert masked(["byron bonus"], ["u7", "", "Ada Byron"], "P") == ["P bonus"]
