"""Made-up mail and files, in the forms that people hand over."""

import io
import re
import struct
import zlib
from email.message import EmailMessage

import zxingcpp
from PIL import Image

RECEIVED = "from out.sender.example by mx.desk.example; Mon, 2 Nov 2026 10:00:00 +0000"


def mail(text="Hello", sender="Ann <ann@sender.example>", html=False, results="", **headers):
    made = EmailMessage()
    if results:
        made["Authentication-Results"] = f"mx.desk.example; {results}"
    made["Received"], made["From"] = RECEIVED, sender
    for name, value in {"subject": "Notice", **headers}.items():
        made[name.replace("_", "-").title()] = value
    made.set_content(text, subtype="html" if html else "plain")
    return made


def with_file(made, name, content):
    made.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return made


def qr_code(text):
    code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode).to_image(scale=6)
    return Image.fromarray(code)


def saved(picture, format="PNG"):
    picture.save(file := io.BytesIO(), format)
    return file.getvalue()


def pdf(link, words="Please sign"):
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>
/Annots[<</Subtype/Link/Rect[0 0 99 99]/A<</S/URI/URI({link})>>>>]>> endobj
4 0 obj <</Length {len(words) + 26}>> stream
BT /F 12 Tf 9 99 Td ({words}) Tj ET
endstream endobj
trailer <</Root 1 0 R>>""".encode()


def packed_pdf(blocks):
    """One whose page is drawn by these blocks of commands."""
    packer = zlib.compressobj(1)
    stream = b"".join([*map(packer.compress, blocks), packer.flush()])
    body = b"4 0 obj <</Filter/FlateDecode/Length %d>> stream\n%s\nend" % (len(stream), stream)
    return re.sub(rb"(?s)4 0 obj.*?\nend", lambda _: body, pdf("https://a.example/"))


def outlook_file(tree):
    """A compound file of MS-CFB. Each stream is padded, so that none needs the small sectors."""
    free, end = 0xFFFFFFFF, 0xFFFFFFFE
    entries, data, table = [], bytearray(), []

    def store(content):
        first, count = len(table), -(-len(content) // 512)
        data.extend(content.ljust(count * 512, b"\0"))
        table.extend([*range(first + 1, first + count), end])
        return first

    def add(name, value, type):
        entries.append(entry := {"name": name, "type": type, "right": free, "child": free})
        number, entry["start"], entry["size"] = len(entries) - 1, end, 0
        if type == 2:
            content = (value.encode("utf-16-le") if isinstance(value, str) else value).ljust(
                4096, b"\0"
            )
            entry["start"], entry["size"] = store(content), len(content)
            return number
        for key, each in value.items():
            child = add(key, each, 1 if isinstance(each, dict) else 2)
            entries[child]["right"], entry["child"] = entry["child"], child
        return number

    add("Root Entry", tree, 5)
    directory = store(
        b"".join(
            struct.pack(
                "<64sHBBIII36xIQ", e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2,
                e["type"], 1, free, e["right"], e["child"], e["start"], e["size"],
            )
            for e in entries
        )
    )  # fmt: skip
    head = struct.pack(
        "<8s16xHHHHH10xIIIIIIII", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6,
        1, directory, 0, 4096, end, 0, end, 0,
    )  # fmt: skip
    head += struct.pack("<109I", len(table), *[free] * 108)
    return head + data + struct.pack("<128I", *table, 0xFFFFFFFD, *[free] * (127 - len(table)))
