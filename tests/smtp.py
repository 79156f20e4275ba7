"""A real SMTP server on loopback."""

from contextlib import contextmanager
from email import message_from_bytes, policy
from queue import Queue

from aiosmtpd.controller import Controller

from tests.postgres import free_port


class Inbox(Queue):
    refusal = None  # What to answer in place of taking a recipient.

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients, message.login = envelope.rcpt_tos, session.auth_data
        self.put(message)
        return "250 OK"


@contextmanager
def mail_server(**options):
    """Yields the queue of what arrives, with the server's host and port as `.place`."""
    controller = Controller(inbox := Inbox(), "127.0.0.1", free_port(), **options)
    inbox.place = f"127.0.0.1:{controller.port}"
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
