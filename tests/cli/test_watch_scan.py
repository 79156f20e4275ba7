import json
import signal
import subprocess
import sys
from pathlib import Path

from tests.watch.test_log_formats import COMBINED, Q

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


def test_a_scan_says_how_much_it_judged_and_fails_if_nothing(askance, tmp_path):
    model, log = tmp_path / "model", tmp_path / "access.log"
    askance("watch", "train", EXAMPLES / "library.csv", "--label", "category", "--out", model)

    def scan(*searches, status=0):
        text = "".join(COMBINED.replace("ann", user).replace(Q, query) for user, query in searches)
        options = "--model", model, "--profiles", PROFILES, "--json", "--record"
        log.write_text(text or "user,time,query\n")
        return askance("watch", "scan", log, *options, status=status)

    done = scan(("ada@corp.example", "card+refund"), ("zed", "card+refund"), ("ada", ""))
    assert done.lines[0]["user"] == "ada@corp.example"
    for said in ("2 events and judged 1", "1 of people with no profile", "1 row with no search"):
        assert said in done.stderr
    stranger = scan(("ada@shop.example", "card+refund"), status=2).stderr
    assert "judged 0" in stranger and "has no profile" in stranger and "namesakes" in stranger
    assert "sign in" in scan(("-", "card+refund"), status=2).stderr
    assert "holds no search" in scan(status=2).stderr
    assert "1 exempt" in scan(("ada", "staff+council")).stderr
    erased = askance("watch", "erase", "--user", "ada@corp.example", "--reason", "Asked", "--yes")
    assert "1 event" in erased.stderr
