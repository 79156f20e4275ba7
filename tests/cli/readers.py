"""Every command, with a way to run it on each file that it reads. All the samples are made up."""

import shutil
from pathlib import Path

from typer.testing import CliRunner

from askance.cli import app

ROOT = Path(__file__).parents[2]

# A word in braces is a sample that the command reads, and what it writes begins with `out`.
READERS = {
    "check": [
        "--offline --json --input {sites.csv} --comments {comments.csv} --concepts {concepts.toml}",
        "--offline --all --json --input {access.log} --model {site.model}",
        "--offline --message {message.eml} --out out.csv",
    ],
    "proxy": ["--model {site.model} --comments {comments.csv}"],
    "backup": ["out.zip --database {members.db}"],
    "restore": ["{backup.zip} --database out.db"],
    "lists add": ["made-up {list.txt}"],
    "lists export": ["--verdicts {verdicts.csv} --format hosts --out out.txt"],
    "members list": ["--database {members.db}"],
    "model train": ["{labelled.csv} --offline --classifier l2 --json --out out.model"],
    "model evaluate": ["{labelled.csv} --offline --model {site.model} --json"],
    "sift explore": ["{posts.csv} -k 4 --json", "--exploration {posts.exploration}"],
    "sift train": ["{posts.csv} --in netdefence --not filmclub -k 4 --json --out out.model"],
    "sift run": ["{sift.model} {posts.csv} --threads 1 --all --out out.jsonl"],
    "sift label": ["{sift.model} {posts.csv} --answers {marks.jsonl} --out out.model"],
    "sift evaluate": ["{sift.model} {posts.csv} --in netdefence --not filmclub --json"],
    "sift audit": [
        "{sift.model} {posts.csv} --size 20 --out out.csv",
        "{sheet.csv} --key {sheet.key.jsonl} --json",
    ],
    "sift mentions": ["{posts.csv} --model {sift.model} --out out.csv"],
    "watch train": ["{library.csv} --label category --taxonomy {parents.yaml} --out out.model"],
    "watch scan": ["{searches.csv} --model {watch.model} --profiles {profiles.yaml} --json"],
    "watch calibrate": [
        "{searches.csv} --model {watch.model} --profiles {profiles.yaml} --budget 0.5"
    ],
    "watch propose": ["{searches.csv} --model {watch.model} --out out.yaml"],
    "watch explain": ["--input {library.csv} --ontology {terms.csv} --names {names.csv} --json"],
    "watch compare": ["{reports.csv} --on-topic relevant --json"],
    "concepts extract": ["{comments.csv} --model {concept.model} --threads 1 --json"],
    "concepts fit": [
        "{comments.csv} --concepts {concepts.toml} --answers {answers.jsonl} --out out.model"
    ],
    "concepts label": ["{comments.csv} --concepts {concepts.toml} --answers out.jsonl"],
    "topics fit": [
        "{posts.csv} -k 3 --sweeps 5 --guide {guide.toml} --stop-words {stop.txt} --out out.model"
    ],
    "topics show": ["{topic.model}"],
    "topics report": ["{topic.model} --out out.html"],
    "topics apply": ["{topic.model} {posts.csv} --out out.parquet"],
    "topics perplexity": ["{topic.model} {posts.csv} --json"],
    "topics over-time": ["{topic.model} {dated.csv} --out out.csv"],
    "topics by-group": ["{topic.model} {posts.csv} --group forum --out out.csv"],
    "topics sweep": ["{dated.csv} -k 2 --out out.csv"],
    "topics train": ["{topic.model} {posts.csv} --sweeps 2 --out out.model"],
    "topics rename": ["{topic.model} 0 first --out out.model"],
    "topics split": ["{topic.model} 0 --out out.model"],
    "topics merge": ["{topic.model} 0 1 --out out.model"],
}
OTHERS = {
    "read no file": "extension, sources, sources enable, sources disable, lists show, "
    "lists remove, lists allow, lists block, lists withdraw",
    "read only a database, which they open as `members list` does": "members add, members role, "
    "members reviewer, members vouch, members password, members remove, watch alerts, "
    "watch unmask, watch erase, concepts notes",
    "read again what `lists add` did": "lists update",
    "never end, and are tried in tests/server": "serve",
}

_WRITTEN = {
    "access.log": "1767225600.000 5 192.0.2.1 TCP_MISS/200 9 GET http://paypa1.example/ - "
    "HIER_DIRECT/192.0.2.9 text/html\n" * 3,
    "message.eml": "From: a@shop.example\nSubject: Fee\n\nPay at http://parcel-fee.example/now\n",
    "concepts.toml": '[concepts.late]\nlabel = "late"\nweight = 1\nseeds = ["weeks", "never"]\n',
    "answers.jsonl": '{"askance_answers": 2}\n'
    '{"text": "It came weeks late", "words": [], "concepts": ["late"]}\n',
    "marks.jsonl": '{"askance_answers": 2}\n'
    '{"text": "Malware stole a password", "words": [], "concepts": ["subject"]}\n',
    "guide.toml": 'ignored = ["server"]\n[seeds]\nattacks = ["malware"]\n',
    "dated.csv": "date,text\n"
    + "".join(f"2026-01-{n:02},Malware stole a password from the garden\n" for n in range(1, 21)),
    "stop.txt": "the\nand\nwith\n",
    "list.txt": "one.example\ntwo.example\nhttps://three.example/pay\n",
    "parents.yaml": "trade: [payments, shipping]\n",
    "terms.csv": "name,superclass\nchargeback,Dispute\ninvoice,Paper\n",
    "names.csv": "name,place\nZorbia,Austria\nQuuxland,Peru\n",
    "labelled.csv": "domain,label,created\n"
    + "".join(
        f"shop{n * 7919}.example,{('safe', 'scam')[n % 2]},{2005 + n % 2 * 15 + n % 5}-03-14\n"
        for n in range(24)
    ),
    "reports.csv": "relevant,text\n"
    + "".join(
        f"yes,Wheat harvest {n} rose in Kenya\nno,Bank rate {n} fell in Peru\n" for n in range(12)
    ),
}
_MAKERS = [
    "backup backup.zip --database members.db",
    "check --offline --input sites.csv --comments comments.csv --out verdicts.csv",
    "sift explore posts.csv -k 4 --out posts.exploration",
    "sift train posts.csv --in netdefence --not filmclub -k 4 --out sift.model",
    "sift audit sift.model posts.csv --size 20 --out sheet.csv",
    "watch train library.csv --label category --out watch.model",
    "topics fit posts.csv -k 3 --sweeps 5 --out topic.model",
]


def run(line):
    return CliRunner().invoke(app, line.split(), input="")


def write_samples():
    """In the working folder."""
    from askance.store.database import Database

    for name in ("sites.csv", "comments.csv", "posts.csv"):
        shutil.copy(ROOT / "examples" / name, name)
    for name in ("library.csv", "searches.csv", "profiles.yaml"):
        shutil.copy(ROOT / "examples/watch" / name, name)
    for kind in ("site", "concept"):
        shutil.copy(ROOT / f"tests/fixtures/{kind}-format-1.model", f"{kind}.model")
    for name, text in _WRITTEN.items():
        Path(name).write_text(text)
    Database("members.db").close()
    for line in _MAKERS:
        done = run(line)
        assert done.exit_code == 0, (line, done.output, done.exception)
    sheet = Path("sheet.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b",,", b",yes,"))
