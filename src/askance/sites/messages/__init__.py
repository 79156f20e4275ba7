"""From a text or a mail to its sender, its words, its links and its attachments."""
