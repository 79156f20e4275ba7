import numpy as np
import pytest
from typer.testing import CliRunner

from askance.cli.watch import app
from askance.concepts import embeddings
from askance.watch import SearchModel, save_model


@pytest.mark.parametrize("command", ["scan", "propose", "calibrate"])
def test_offline_reaches_the_embedding_model(tmp_path, monkeypatch, command):
    asked = []

    def embedder(source, *, offline):
        asked.append(offline)
        return lambda texts: np.array([["bread" in text, 1] for text in texts], np.float32)

    monkeypatch.setattr(embeddings, "Embedder", embedder)
    model = SearchModel(embeddings="made-up").fit(["bread", "cipher"], ["food", "crypto"])
    save_model(model, tmp_path / "model")
    (log := tmp_path / "log.csv").write_text("user,time,query\nada,2026-03-02,bread\n")
    (profiles := tmp_path / "profiles.yaml").write_text("ada: [crypto]")
    arguments = [command, log, "--model", tmp_path / "model", "--profiles", profiles, "--offline"]
    CliRunner().invoke(app, list(map(str, arguments)))
    assert asked == [False, True]


@pytest.mark.parametrize("option", ["--opensearch", "--webhook"])
def test_offline_refuses_a_server(askance, option):
    server = [option, "http://127.0.0.1:1", *["--index", "library"] * (option == "--opensearch")]
    done = askance("watch", "scan", "log.csv", "--offline", *server, status=2)
    assert "--offline" in done.stderr and option in done.stderr
