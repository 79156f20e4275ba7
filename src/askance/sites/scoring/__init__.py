"""From facts to weighed evidence, to a ruling, and last to the words for the user."""
