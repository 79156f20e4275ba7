"""Whose certificates are believed. A `store` is a PEM file that replaces all other authorities."""

import os
import ssl
import sys
from pathlib import Path

import certifi

# By OpenSSL's X509_V_ERR codes. Any other is "untrusted".
PROBLEMS = {10: "expired", 18: "self-signed", 62: "wrong-name", 64: "wrong-name"}
ISSUER_MISSING = 20


def public_context(store: Path | None) -> ssl.SSLContext:
    """Mozilla's authorities."""
    # Not create_default_context, which from Python 3.13 is stricter than browsers.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(store or certifi.where())
    return context


def openssl_context(store: Path | None) -> ssl.SSLContext:
    """Also those of this machine's that OpenSSL can read, such as a company's own."""
    context = public_context(store)
    if not store:
        context.load_default_certs()
    return context


def system_context(store: Path | None) -> ssl.SSLContext:
    """Not for a checked site: the system fetches what a certificate links to, past the guard."""
    # Elsewhere truststore is OpenSSL too, but reads every authority anew for each connection.
    if store or sys.platform not in ("darwin", "win32") or os.environ.get("SSL_CERT_FILE"):
        return openssl_context(store)
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def unverified_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
