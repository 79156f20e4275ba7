PLUGIN = """
from askance.sites import Answer, Reach, Status

class Rumours:
    name, reach = "rumours", Reach.NOBODY

    def ask(self, addresses):
        return [Answer(Status.FOUND, {"rumour": address.site}) for address in addresses]
"""


def states(done):
    return {line["name"]: line["state"] for line in done.lines}


def test_third_parties_are_opt_in_and_keys_are_never_shown(askance, tmp_path):
    env = {"ASKANCE_HOME": str(tmp_path / "home"), "ASKANCE_URLHAUS_KEY": "made-up-key"}
    on = [name for name, s in states(askance("sources", "--json", env=env)).items() if s != "off"]
    assert on == ["registration", "dns", "certificate", "page"]
    enabled = askance("sources", "enable", "URLhaus,virustotal", env=env)
    askance("sources", "disable", "page", env=env)
    done = askance("sources", "--json", env=env)
    assert [states(done)[n] for n in ("urlhaus", "virustotal", "page")] == [
        "on",
        "needs-key",
        "off",
    ]
    assert "made-up-key" not in enabled.stdout + done.stdout and "abuse.ch" in enabled.stdout
    assert "The sources: " in askance("sources", "enable", "alexa", env=env, status=2).stderr


def test_another_packages_source_runs_only_when_chosen(askance, tmp_path):
    (tmp_path / "rumours.py").write_text(PLUGIN)
    (package := tmp_path / "rumours-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: rumours\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[askance.sources]\nrumours = rumours:Rumours\n")
    check = "check", "pots.example", "--offline", "--json"
    assert states(askance("sources", "--json"))["rumours"] == "off"
    assert "rumours" not in askance(*check).lines[0]["sources"]
    assert askance(*check, "--with", "rumours").lines[0]["facts"]["rumour"] == "pots.example"


def test_a_switch_prints_json_wherever_the_option_stands(askance, tmp_path):
    env = {"ASKANCE_HOME": str(tmp_path / "home")}
    assert states(askance("sources", "--json", "enable", "wayback", env=env)) == {"wayback": "on"}
    assert states(askance("sources", "disable", "page", "--json", env=env)) == {"page": "off"}
