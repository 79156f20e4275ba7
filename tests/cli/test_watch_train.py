"""`askance watch train --label`, on made-up documents."""

from askance.watch import Event, Profile, load_model

TABLE = """id,split,Subject,text
a,train,"Food, drink",bread oven flour
b,test,"Food, drink",butter sauce oven
c,train,Crypto,cipher nonce hash
d,test,crypto,signature hash modulus
e,train,,nobody labelled this
f,train,Crypto,
"""


def test_a_table_becomes_a_model(askance, tmp_path):
    (tmp_path / "parents.yaml").write_text("security: [crypto]")
    command = "watch train - --label subject --taxonomy parents.yaml --out model"
    done = askance(*command.split(), stdin=TABLE)
    assert "2 categories from 4 documents" in done.stderr and "left out" in done.stderr
    model = load_model(tmp_path / "model")
    [judgement] = model.judge([Event(query="butter sauce")], [Profile(["Security"])])
    assert (judgement.is_off, judgement.subject) == (True, "Food, drink")


def test_a_missing_column_is_named(askance, tmp_path):
    done = askance("watch", "train", "-", "--label", "kind", "--out", "m", stdin=TABLE, status=2)
    assert "kind" in done.stderr and not (tmp_path / "m").exists()
