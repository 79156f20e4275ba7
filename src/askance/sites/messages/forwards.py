"""A mail that was forwarded inline, with its old headers as text."""

import re
from dataclasses import replace

from askance.sites.messages.message import DEEPEST, Message

_FORWARD = re.compile(
    r"(?i)(?:\[[^\]]{0,20}\]\s*)?(?:fwd?|wg|tr|rv|enc|i|vs|doorst|转发|転送)\s?[:：]"
)
_MARK = re.compile(
    r"(?im)^[-> ]*+(?:(?:begin )?forwarded message|weitergeleitete nachricht|message transféré"
    r"|mensaje reenviado|mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht)\b.*"
)
_FROM = "from|von|de|da|van|från|od|от|发件人|差出人"
_SUBJECT = "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|temat|тема|主题|件名"
_HEADERS = re.compile(
    rf"(?im)^\*?(?:{_FROM}) ?[:：]\*?\s*+(?P<sender>.{{1,300}})\n++"
    r"(?P<others>(?:\*?[^\W\d][\w -]{0,20}[:：](?!//).*+\n{0,2}+){1,8}+)"
)
_MAILBOX = re.compile(r"[\w.+=-]{1,64}@[\w.-]{1,253}")


def split_forward(message: Message, depth: int = 0) -> None:
    """Leave the forwarder's note in `message`, and make the rest a message within it."""
    mark = _MARK.search(message.text)
    if depth >= DEEPEST or not (mark or _FORWARD.match(message.subject)):
        return
    text = re.sub(r"(?m)^(?:> ?)++", "", message.text)
    if not (headers := _HEADERS.search(text)):
        return
    name, sender = mailbox_in(headers["sender"])
    inner = replace(
        Message(message.name, _field(_SUBJECT, headers["others"]), sender, name),
        reply_to=mailbox_in(_field("reply-to|antwort an|répondre à", headers["others"]))[1],
        text=text[headers.end() :].strip(),
    )
    # A line of the message itself may look like a header, and must not go unread.
    known = rf"(?im)^\*?(?:{_SUBJECT}|to|cc|date|sent|reply-to) ?[:：].*|^.{{0,70}}(?:@|\d:\d\d).*"
    inner.text = f"{re.sub(known, '', headers['others']).strip()}\n\n{inner.text}".strip()
    # Markup does not tell on which side a link lies, so both answer for all.
    inner.links, inner.passages = message.links, message.passages
    inner.attachments = message.attachments
    message.text = _MARK.sub("", text[: headers.start()]).strip()
    message.forwarded.append(inner)
    split_forward(inner, depth + 1)


def mailbox_in(written: str) -> tuple[str, str]:
    """The name and the address. The last address counts: a name may look like one."""
    written = written[:1000]
    bracketed = re.findall(
        r"<\s*([^<>\s]*@[^<>\s]*)\s*>", re.sub(r'"[^"]*"|\([^()]*\)', "", written)
    )
    address = [*_MAILBOX.findall(written), *bracketed, ""][-2:][0]
    name = "".join(written.rsplit(address, 1)) if address else written
    name = re.sub(r'<\s*>|\[mailto:\]|<mailto:>|["\\*]', "", name).strip(" ,'")
    return name, address.lower().removeprefix("mailto:").rstrip(".")


def _field(names: str, headers: str) -> str:
    found = re.search(rf"(?im)^\*?(?:{names}) ?[:：]\*? *(.*)", headers)
    return found[1].strip() if found else ""
