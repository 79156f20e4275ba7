def test_text_is_shown_as_frames(askance, tmp_path):
    (tmp_path / "terms.csv").write_text(
        "name,superclass,gloss\nZorb Army,Militia\x1b,It is in Graz.\n"
    )
    shown = askance("watch", "explain", "Police suspect the Zorb Army.", "--ontology", "terms.csv")
    assert (
        "  country = Austria\n  gloss entities = Graz\n  superclasses = Militia\\x1b"
        in shown.stdout
    )


def test_each_file_and_row_gets_a_line(askance, tmp_path):
    (tmp_path / "a.html").write_text("<html><body><p>Rain in <b>Lima</b></p></body></html>")
    (tmp_path / "b.jsonl").write_text('{"id": 1, "text": "Kenyan tea"}\n{"id"\n{"id": 3}\n')
    lines = askance("watch", "explain", "a.html", "b.jsonl", "--json").lines
    assert [line.get("areas") for line in lines] == [{"Peru": 1}, {"Kenya": 1}, None, {}]
    assert (lines[0]["file"], lines[1]["id"], "error" in lines[2]) == ("a.html", 1, True)
    assert "no such file" in askance("watch", "explain", "gone.pdf", status=2).stderr
