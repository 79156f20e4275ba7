"""From a text or a mail to its links."""
