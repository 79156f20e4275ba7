import json
import signal
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples/watch"
LOG, PROFILES = EXAMPLES / "searches.csv", EXAMPLES / "profiles.yaml"


def test_the_example_from_training_to_following(askance, tmp_path):
    model = tmp_path / "model"
    askance("watch", "train", EXAMPLES / "library.csv", "--label", "category", "--out", model)
    askance("watch", "propose", LOG, "--model", model, "--profiles", PROFILES, "--out", "p.yaml")
    done = askance("watch", "scan", LOG, "--model", model, "--profiles", "p.yaml", "--json")
    assert [line["line"] for line in done.lines] == list(range(2, 22))
    assert all(line["level"] >= 4 for line in done.lines[11:19])
    for line in done.lines[7:9]:
        assert (line["verdict"], line["level"], line["off_topic"]) == ("exempt", 3, 0.5)
    assert not any(word in done.stdout for word in ("union", "physio", "wellbeing"))

    growing = tmp_path / "growing.csv"
    growing.write_text("user,time,query\nada,2026-03-02,card refund\nada,2026-03-02,cath")
    command = ["watch", "scan", growing, "--model", model, "--profiles", PROFILES]
    program = [sys.executable, "-c", "from askance.cli import main; main()"]
    with subprocess.Popen(
        [*program, *command, "--follow", "--json"], stdout=subprocess.PIPE
    ) as run:
        try:
            assert json.loads(run.stdout.readline())["query"] == "card refund"
            with growing.open("a") as file:
                file.write("ode formula\n")
            assert json.loads(run.stdout.readline())["query"] == "cathode formula"
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 0
        finally:
            run.kill()
