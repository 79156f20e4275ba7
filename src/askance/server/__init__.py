"""The web service: a JSON API in `api/` and pages in `pages/`, over the library."""
