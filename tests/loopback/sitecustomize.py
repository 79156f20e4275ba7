"""Keeps tests to loopback and, since this folder is on PYTHONPATH, the commands that they start."""

import ipaddress
import os
import socket
import sys


def _is_loopback(host):
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in ("localhost", b"localhost", None)


def _refuse_the_network(event, arguments):
    if event in ("socket.connect", "socket.sendto") and arguments[0].family != socket.AF_UNIX:
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not _is_loopback(host):
        with open(os.environ["TEST_ESCAPES"], "a") as escapes:  # noqa: PTH123
            print(host, file=escapes)
        raise OSError(f"tests may reach loopback only, not {host!r}")


sys.addaudithook(_refuse_the_network)
