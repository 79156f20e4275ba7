"""Limits of docs/limits.md, each just past its real value, through the real command or service.

    python -m benchmarks.limits [tables] [messages] [posts] [settings] [service]

Each command has 2 GiB of address space and a minute. It must say what the limit is, show no
traceback and, unless the whole file is refused, keep the sound record beside the bad one.
A command's seconds are processor time, and a request's are wall time. All the inputs are made up.
"""

import gzip
import io
import json
import os
import re
import subprocess
import sys
import time
from contextlib import chdir, closing
from pathlib import Path
from pkgutil import resolve_name
from shutil import copytree
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import httpx
import pyarrow.parquet
import pypdf
import xlsxwriter
from PIL import Image

from askance.store.database import Database
from benchmarks.common import command, print_table, run_parts
from tests.serving import browser_headers, served, session_secret
from tests.sites.messages.made_up import mail, outlook_file, packed_pdf, saved, with_file

CAP, SECONDS = 2 << 30, 60
# A parent's peak memory is inherited by its child, so a small process in between measures it.
CAPPED = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))
status = subprocess.run(sys.argv[1:], timeout={SECONDS}).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"\\n{{status}} {{used.ru_utime + used.ru_stime:.1f}} {{used.ru_maxrss >> 10}}")
"""
KEPT, PASSWORD = "paypa1.example", "a made-up password"
TABLE, MESSAGE = "check --offline --json --input", "check --offline --json --message"
POSTS = "sift run sift.model --all --json"
SCAN = "watch scan --json --model watch.model --profiles examples/watch/profiles.yaml"
DOCUMENT = "watch explain"
RESULTS = []


def past(constant):
    return resolve_name(f"askance.{constant}") + 1


def prepare(line):
    subprocess.run(command(*line.split()), check=True, capture_output=True)


def run(line):
    """All that it printed, its status, its seconds of processor time and its megabytes."""
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *command(*line.split())],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"OMP_NUM_THREADS": "1"},  # Idle threads spin, which would count.
    )
    printed, _, last = done.stdout.decode(errors="replace").rstrip().rpartition("\n")
    return (printed, *last.split()) if not done.returncode else (printed, "", SECONDS, "")


def trial(what, line, name, content, *expected):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
    printed, status, *cost = run(f"{line} {name}")
    Path(name).unlink()
    is_clear = status in ("0", "1", "2") and "Traceback" not in printed
    record(what, is_clear and all(re.search(each, printed) for each in expected), printed, *cost)


def record(what, holds, printed, seconds, megabytes=""):
    RESULTS.append([what, "holds" if holds else "FAILS", seconds, megabytes])
    if not holds:
        print(f"{what}: {printed[:300]} ... {printed[-500:]}", file=sys.stderr)


def repeated(piece, size):
    """In blocks, so that a gigabyte is never held."""
    count = -(-size // len(piece))
    return [piece * 2**16] * (count >> 16) + [piece * (count & 0xFFFF)]


def gzipped(*blocks):
    packed = {block: gzip.compress(block, 1) for block in set(blocks)}
    return b"".join(map(packed.get, blocks))


def zipped(parts, base=None):
    """`parts` gives the blocks of each member, and `base` is an archive with the others."""
    if base:
        with ZipFile(base) as old:
            parts = {name: [old.read(name)] for name in old.namelist()} | parts
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, blocks in parts.items():
            with archive.open(name, "w") as member:
                member.writelines(blocks)
    return file.getvalue()


def workbook(rows="", after="", **parts):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["domain", KEPT])
    top = '<row><c r="A1" t="s"><v>0</v></c></row>'
    sheet = f"<worksheet><sheetData>{top}{rows}</sheetData>{after}</worksheet>"
    parts = {f"xl/{name}.xml": blocks for name, blocks in parts.items()}
    return zipped({"xl/worksheets/sheet1.xml": [sheet.encode()], **parts}, file)


def blank_pages(count):
    writer = pypdf.PdfWriter()
    for _ in range(count):
        writer.add_blank_page(99, 99)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def tables():
    def sites(what, name, content, *expected):
        trial(what, TABLE, name, content, *expected)

    long_row = b"domain\n%s\n" % KEPT.encode(), b"a" * past("files.rows.LONGEST_ROW")
    sites("A row's length", "t.csv", b"".join(long_row), "longer than")
    endless = gzipped(long_row[0], *repeated(b"a" * 16, 4 << 30))
    sites("A row of 4 GiB, in gzip", "t.csv.gz", endless, "longer than")
    columns = ",".join(f"c{n}" for n in range(1, past("files.rows.MOST_COLUMNS")))
    sites("Columns", "t.csv", f"domain,{columns}\n{KEPT}\n", "20,000 columns")
    depth = past("files.rows.DEEPEST_NESTING")
    rows = f'{{"domain": "a.example", "a": {"[" * depth}{"]" * depth}}}\n{{"domain": "{KEPT}"}}'
    sites("Nesting of JSON", "t.jsonl", rows, "nested", KEPT)
    address = "https://a.example/".ljust(past("sites.address.parsing.MAX_ADDRESS_LENGTH"), "a")
    sites("An address", "t.csv", f"url\n{address}\n{KEPT}\n", "32,768", KEPT)
    largest = past("files.workbooks.LARGEST_EXPANSION")
    sites("A workbook unpacked", "t.xlsx", workbook(pad=repeated(b" " * 16, largest)), "unpacks")
    shared = [b"<sst><si><t>domain</t></si><si><t>%s</t></si></sst>" % (b"a" * 10**6)]
    rows = "".join(f'<row><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(2, 1002))
    sites("Its cells' text", "t.xlsx", workbook(rows, sharedStrings=shared), "cells hold over")
    far = f'<row><c r="CV{past("files.workbooks.MOST_CELLS") // 100 + 1}"><v>1</v></c></row>'
    sites("Its cells", "t.xlsx", workbook(far), "span over")
    text = pyarrow.DictionaryArray.from_arrays([0] * 5000, ["a" * 10**6])
    table = pyarrow.table({"domain": [KEPT] * 5000, "note": text})
    pyarrow.parquet.write_table(table, file := io.BytesIO(), compression="zstd", store_schema=False)
    sites("Parquet unpacked", "t.parquet", file.getvalue(), "unpacks")
    page, line = (
        f"<title>a</title>{'<b>' * past('sites.page.markup.MOST_TAGS')}",
        "check --offline --json",
    )
    trial("Tags of a page", f"{line} {KEPT} --page", "t.html", page, "page_cut")
    page = "<p>".ljust(past("sites.page.reader.LONGEST_PAGE"), "a")
    trial("A page's length", f"{line} {KEPT} --page", "t.html", page, "page_cut")


def messages():
    def message(what, content, *expected):
        trial(what, MESSAGE, "t.eml", content, *expected)

    def beside_a_link(name, content):
        return with_file(mail(f"Pay at {KEPT}/now"), name, content)

    envelope = b"From a@a.example Mon Mar  2 09:00:00 2026\n"
    long = bytes(mail()).ljust(past("sites.messages.links.MAX_MESSAGE_LENGTH"), b"a")
    box = envelope + long + b"\n" + envelope + bytes(mail(KEPT))
    message("A message, in a mailbox", box, "32 MiB", KEPT)
    lines = envelope + bytes(mail()) + b"\n" * past("files.mail.MOST_LINES")
    message("Its lines", lines + envelope + bytes(mail(KEPT)), "1,000,000 lines", KEPT)
    part = "Content-Type: multipart/mixed; boundary={0}\n\n--{0}\n".format
    message("Its levels", "".join(map(part, range(past("files.mail.MOST_LEVELS")))), "50 levels")
    message(
        "A header's parameters", f'Content-Type: text/plain; a="{";" * 400_000}\n\n{KEPT}', KEPT
    )
    many = mail(KEPT)
    for n in range(1, past("sites.messages.message.MOST_PARTS")):
        with_file(many, f"{n}.txt", b"a")
    message("Its parts", many, "first 200", KEPT)
    inner, stored = mail(), {"__substg1.0_1000001F": "Hello"}
    for _ in range(past("sites.messages.message.DEEPEST")):
        (outer := mail(KEPT)).add_attachment(inner)
        attachment = {"__attach_version1.0_#0": {"__substg1.0_3701000D": stored}}
        inner, stored = outer, {"__substg1.0_1000001F": KEPT, **attachment}
    message("Mails within mails", inner, "within over 5", KEPT)
    message("The same, from Outlook", outlook_file(stored), "within over 5", KEPT)
    tags = f"{KEPT} " + "<br>" * past("sites.messages.markup.MOST_TAGS")
    message("Tags of a mail", mail(tags, html=True), "50,000 tags", KEPT)
    links = (f"https://a{n}.example/" for n in range(past("sites.messages.case.MOST_WRITTEN") - 1))
    message("Links of a mail", mail("\n".join([KEPT, *links])), "of 20,000|only the first", KEPT)
    pages = blank_pages(past("sites.messages.pdfs.MOST_PAGES"))
    message("Pages of its PDF", beside_a_link("a.pdf", pages), "up to 20", KEPT)
    bomb = packed_pdf(repeated(b" " * 16, 5 << 28))
    message("A PDF that unpacks to 1.25 GiB", beside_a_link("a.pdf", bomb), "too much memory", KEPT)
    bomb = packed_pdf([b"0 0 m 400 200 l 0 200 l f " * 10**6])
    message("A PDF of a million shapes", beside_a_link("a.pdf", bomb), "10 seconds", KEPT)
    picture = saved(
        Image.new("1", (10_000, past("sites.messages.pictures.MOST_PIXELS") // 10_000 + 1))
    )
    message("Pixels of a picture", beside_a_link("a.png", picture), "50,000,000 pixels", KEPT)


def posts():
    prepare("sift train examples/posts.csv --in netdefence --not filmclub -k 4 --out sift.model")
    # A record may pass its limit by part of a block.
    record_size = past("files.posts.streams.LONGEST_RECORD") + 2**20
    row_size = past("files.rows.LONGEST_ROW") + 2**20
    tweet = '{{"id_str": "1", "full_text": "{}", "user": {{"screen_name": "a"}}}}\n'.format
    tweets = tweet("malware") + tweet("a" * record_size) + tweet(KEPT)
    trial("A tweet, in gzip", POSTS, "t.jsonl.gz", gzipped(tweets.encode()), "line 2", KEPT)
    said = [{"id": 1, "type": "message", "text": text} for text in (KEPT, "a" * row_size)]
    chat = json.dumps({"name": "a", "type": "public_channel", "messages": said})
    trial("A chat's message", POSTS, "t.json", chat, "16,000,000")
    ticket = '{{"key": "A-1", "fields": {{"summary": "{}", "description": {}}}}}'.format
    deep = '{"content": [' * 5000 + "]}" * 5000
    tickets = f'{{"issues": [{ticket("a", deep)}]}}'
    trial("Nesting of a ticket", POSTS, "t.json", tickets, "100 levels")


def settings():
    prepare("watch train examples/watch/library.csv --label category --out watch.model")
    entry = (
        '192.0.2.1 - ada [02/Mar/2026:09:00:00 +0100] "GET /search?q={} HTTP/1.1" 200 9\n'.format
    )
    log = entry("refund") + entry("a" * past("watch.logs.lines.LONGEST_LINE")) + entry("parcel")
    trial("A line of a log", SCAN, "t.log", log, "131,072", "parcel")
    line = "watch scan examples/watch/searches.csv --model watch.model --profiles"
    trial("Profiles", line, "t.yaml", "#" * past("watch.profiles.syntax._LARGEST"), "larger than")
    levels = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]\n" for n in range(7))
    trial("Aliases of YAML", line, "t.yaml", f"a0: &a0 b\n{levels}", "aliases")
    trial("A document", DOCUMENT, "t.txt", b"a" * past("files.office.MOST_BYTES"), "50 MiB")
    trial("Its characters", DOCUMENT, "t.txt", "a" * past("files.office.MOST_CHARACTERS"), "5,000")
    trial("Its pages", DOCUMENT, "t.pdf", blank_pages(past("files.office.MOST_PAGES")), "2,000")
    docx.Document().save(file := io.BytesIO())
    body = {"word/document.xml": repeated(b" " * 16, past("files.office.MOST_UNPACKED_BYTES"))}
    trial("A Word file unpacked", DOCUMENT, "t.docx", zipped(body, file), "200 MiB")
    body = {"word/document.xml": [b"<r/>" * past("files.office.MOST_TAGS")]}
    trial("Its tags", DOCUMENT, "t.docx", zipped(body, file), "5,000,000 tags")
    blank = gzipped(*repeated(b" " * 16, past("watch.knowledge.formats.LARGEST_FILE")))
    trial("An ontology", "watch explain wheat --ontology", "t.gz", blank, "larger than")
    blank = gzipped(*repeated(b"#" * 1023 + b"\n", past("sites.lists.fetching.LARGEST_LIST")))
    trial("A list", "lists add made-up", "t.gz", blank, "larger than")
    header = {"model.json": [b" " * past("files.models.LARGEST_HEADER")]}
    trial("A model's settings", "topics show", "t.model", zipped(header), "of settings")
    header = {"backup.json": [b" " * past("store.backup.LARGEST_HEADER")], "askance.db": []}
    trial("A backup's header", "restore", "t.zip", zipped(header), "damaged")
    key = "a." * (past("files.rows.DEEPEST_NESTING") - 1) + "a = 1"
    trial("A key of TOML", f"check --offline {KEPT} --organisations", "t.toml", key, "nested")


def service():
    with closing(Database("service.db")) as database:
        member = browser_headers(session_secret(database, "ada"))
    with served("service.db") as server, httpx.Client(base_url=server.url, timeout=SECONDS) as http:

        def post(what, path, expected, **sent):
            start, reply = time.perf_counter(), http.post(path, headers=member, **sent)
            seconds = f"{time.perf_counter() - start:.1f}"
            holds = reply.is_client_error and expected in reply.text and http.get("/").is_success
            record(what, holds, f"{reply.status_code} {reply.text}", seconds)

        def upload(what, path, expected, content):
            post(what, path, expected, files={"file": ("t", content)})

        checks, by_mail = "/api/v1/checks", "/api/v1/checks/message"
        post(
            "A request", checks, "1 MiB", content=iter([b" " * past("server.guards.LARGEST_BODY")])
        )
        post(
            "Its sites",
            checks,
            "100",
            json={"sites": [KEPT] * past("server.api.checks.MOST_SITES")},
        )
        text = "a" * past("community.messages.LONGEST_MESSAGE")
        post("A pasted message", by_mail, "100,000", data={"text": text})
        text = "a" * past("store.texts.LONGEST_TEXT")
        post("A note", "/api/v1/notes", "5,000", json={"site": KEPT, "text": text})
        upload("An upload", by_mail, "20 MiB", b"a" * past("server.guards.LARGEST_UPLOAD"))
        one = b"From a@a.example Mon Mar  2 09:00:00 2026\n" + bytes(mail())
        upload(
            "Its messages",
            by_mail,
            "over 20",
            one * past("community.message_reading.MOST_MESSAGES"),
        )
        rows = b"domain\n" + b"a.example\n" * past("community.upload_reading.MOST_ROWS")
        upload("Its rows", "/lists", "over 10,000 rows", rows)
        blank = gzipped(*repeated(b"a" * 16, past("community.upload_reading.LARGEST_UNPACKED")))
        upload("Its size unpacked", "/lists", "over 100 MiB", blank)
        upload("Memory to read it", "/lists", "too large", workbook('<c r="CV499999"><v>1</v></c>'))
        for n in range(past("community.signing_in.SIGNUPS_BY_CLIENT.most") - 1):
            http.post("/api/v1/accounts", json={"name": f"m{n}", "password": PASSWORD})
        post("Sign-ups", "/api/v1/accounts", "20 in 60", json={"name": "bo", "password": PASSWORD})


if __name__ == "__main__":
    examples = Path("examples").resolve()
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["ASKANCE_HOME"] = f"{folder}/home"
        copytree(examples, "examples")
        prepare(f"check --offline {KEPT}")  # It builds the index.
        run_parts(tables, messages, posts, settings, service)
    print_table("Just past each limit", ["Limit", "Outcome", "Seconds", "Peak, MB"], RESULTS)
    sys.exit(any(outcome != "holds" for _, outcome, *_ in RESULTS))
