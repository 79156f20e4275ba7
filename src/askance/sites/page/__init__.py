"""From HTML to what a page claims and asks for. Nothing here uses the network."""
