"""Real DNS, RDAP, WHOIS, TLS and web servers on loopback, with made-up replies.

    with Internet() as internet:
        internet.add_site("quiet-kettles.com", created="2011-04-05")
        online_sources(network=internet.network)  # In this process.
        subprocess.run(..., env=os.environ | internet.environment)  # In another.

`.com` is served over RDAP and `.it` over WHOIS; a name that was not added is unregistered. Sites
resolve to 127.0.0.1, which `network` may connect to. No variable can allow that, so under
`environment` the certificate and page sources have no data, and `private_address` is true.

To misbehave, set a server's `replies[question]` to bytes, `hang` or `drip(...)`.
"""

import json
import select
import socket
import socketserver
import ssl
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset
import trustme

from askance.sites.online import Network

LOOPBACK = "127.0.0.1"


def hang(server, connection):
    server.stopping.wait()


def slowly(reply, seconds):
    def send(server, connection):
        server.stopping.wait(seconds)
        connection.sendall(reply)

    return send


def drip(start=b""):
    def send(server, connection):
        connection.sendall(start)
        while not server.stopping.wait(0.02):
            connection.sendall(b"x")

    return send


def http(body=b"", status=200, **headers):
    """A whole HTTP reply. The body may be a JSON value; `Retry_After=` sets Retry-After."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Content_Type": "application/rdap+json", "Content_Length": len(body)} | headers
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} Reply\r\n{lines}\r\n".encode() + body


def html(markup, status=200, **headers):
    body = markup.encode() if isinstance(markup, str) else markup
    return http(body, status, **{"Content_Type": "text/html"} | headers)


def rdap_record(domain, created="2011-04-05", country="NL", related=None):
    def entity(role, field):
        return {"roles": [role], "vcardArray": ["vcard", [field]]}

    return {
        "objectClassName": "domain",
        "ldhName": domain.upper(),
        "events": [
            {"eventAction": "registration", "eventDate": f"{created}T10:00:00Z"},
            {"eventAction": "last changed", "eventDate": "2024-02-03T10:00:00Z"},
            {"eventAction": "expiration", "eventDate": "2040-04-05T10:00:00Z"},
            {"eventAction": "last update of RDAP database", "eventDate": "2025-01-01T00:00:00Z"},
        ],
        "entities": [
            entity("registrar", ["fn", {}, "text", "Example Registrar"]),
            entity("registrant", ["adr", {}, "text", ["", "", "", "", "", "", country]]),
        ],
        "links": [{"rel": "related", "href": related}] if related else [],
    }


def abuse_desk(mailbox, phone="tel:+1.5555550100"):
    fields = [["email", {}, "text", mailbox], ["tel", {"type": "voice"}, "uri", phone]]
    return {"roles": ["abuse"], "vcardArray": ["vcard", fields]}


def network_record(mailbox="abuse@host.example"):
    """Of loopback, in the shape of ARIN's."""
    card = ["vcard", [["fn", {}, "text", "Example Hosting"], ["kind", {}, "text", "org"]]]
    holder = {"roles": ["registrant"], "vcardArray": card, "entities": [abuse_desk(mailbox)]}
    span = {"startAddress": "127.0.0.0", "endAddress": "127.0.0.255"}
    return {"objectClassName": "ip network", "name": "EXAMPLE-NET", "entities": [holder], **span}


def whois_record(domain, created="2011-04-05"):
    return (
        f"% Made up for a test.\r\nDomain: {domain}\r\nStatus: ok\r\nCreated: {created}\r\n"
        "Last Update: 2024-02-03\r\nExpire Date: 2040-04-05\r\nRegistrar: Example Registrar\r\n"
        "Registrant Country: NL\r\n"
    ).encode()


class _Server(socketserver.ThreadingMixIn):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, address=(LOOPBACK, 0)):
        super().__init__(address, None)
        self.port = self.server_address[1]
        self.replies = {}
        self.asked = []
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *error):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def finish_request(self, request, client):
        with suppress(OSError):  # Clients hang up on purpose.
            self.serve(request, client)

    def send(self, reply, connection):
        if callable(reply):
            reply(self, connection)
        else:
            connection.sendall(reply)


class RdapServer(_Server, socketserver.TCPServer):
    """Questions are paths. Set `context` to speak HTTPS."""

    context = None

    @property
    def url(self):
        return f"http://{LOOPBACK}:{self.port}"

    def serve(self, connection, client):
        if self.context:
            connection = self.context.wrap_socket(connection, server_side=True)
        with connection, connection.makefile("rb") as lines:
            head = b"".join(iter(lambda: lines.readline().rstrip(b"\r\n"), b""))
            if head:
                path = head.split()[1].decode()
                self.asked.append(path)
                self.send(self.replies.get(path, http(status=404)), connection)


class WebServer(_Server, socketserver.TCPServer):
    """Questions are (host, path). `heads` holds each request in full."""

    def __init__(self):
        self.heads = []
        super().__init__()

    def serve(self, connection, client):
        with connection.makefile("rb") as lines:
            head = [line.decode() for line in iter(lambda: lines.readline().rstrip(), b"")]
        if head:
            host = dict(line.split(": ", 1) for line in head[1:])["Host"].rsplit(":", 1)[0]
            self.heads.append(head)
            self.asked.append(question := (host, head[0].split()[1]))
            self.send(self.replies.get(question, html("Not found", 404)), connection)


class WhoisServer(_Server, socketserver.TCPServer):
    """Questions are query lines. It plays both the root and the registry."""

    def serve(self, connection, client):
        with connection.makefile("rb") as lines:
            query = lines.readline().decode().strip()
        self.asked.append(query)
        unknown = b"No match.\r\n" if "." in query else b"% This query returned 0 objects.\r\n"
        self.send(self.replies.get(query, unknown), connection)


class DnsServer(_Server, socketserver.UDPServer):
    """Questions are (name, type). A reply is a list of records, `hang`, bytes, or a function
    that edits the response."""

    def serve(self, request, client):
        wire, connection = request
        query = dns.message.from_wire(wire)
        question = query.question[0]
        name, kind = question.name.to_text(True), dns.rdatatype.to_text(question.rdtype)
        self.asked.append((name, kind))
        response = dns.message.make_response(query, recursion_available=True)
        reply = self.replies.get((name, kind))
        if reply is hang:
            return
        if callable(reply):
            reply(response)
        elif isinstance(reply, list) and reply:
            response.answer.append(dns.rrset.from_text_list(question.name, 60, "IN", kind, reply))
        elif all(name != known for known, _ in list(self.replies)):
            response.set_rcode(dns.rcode.NXDOMAIN)
        connection.sendto(reply if isinstance(reply, bytes) else response.to_wire(), client)


class TlsServer(_Server, socketserver.TCPServer):
    """Questions are server names, and replies certificates. `instead` replaces the handshake.
    After it, `web` takes over."""

    instead = None
    web = None
    connections = 0

    def serve(self, connection, client):
        self.connections += 1
        if self.instead:
            connection.recv(4096)
            self.send(self.instead, connection)
            return
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.sni_callback = self._choose_certificate
        with context.wrap_socket(connection, server_side=True) as secured:
            self.web.serve(secured, client)

    def _choose_certificate(self, connection, name, _):
        self.asked.append(name)
        if name not in self.replies:
            return ssl.ALERT_DESCRIPTION_UNRECOGNIZED_NAME
        connection.context = server_context(self.replies[name])
        return None


class ProxyServer(_Server, socketserver.TCPServer):
    """Questions are request lines, less the version. It leads only to the `ports` on loopback,
    whatever the host, and like Squid refuses the rest."""

    def __init__(self, ports):
        self.ports, self.heads = ports, []
        super().__init__()
        self.url = f"http://{LOOPBACK}:{self.port}"

    def serve(self, connection, client):
        head = connection.recv(1 << 16)
        if not head:
            return
        method, target, _ = head.decode().split(maxsplit=2)
        self.asked.append(f"{method} {target}")
        self.heads.append(head.decode())
        origin = target if method == "CONNECT" else target.split("/")[2]
        if (port := int(origin.rpartition(":")[2])) not in self.ports:
            connection.sendall(http(status=403))
            return
        with socket.create_connection((LOOPBACK, port)) as server:
            if method == "CONNECT":
                connection.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                server.sendall(head.replace(f"http://{origin}".encode(), b"", 1))
            other = {connection: server, server: connection}
            while chunk := (ready := select.select([*other], [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(chunk)


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    return context


class Internet(ExitStack):
    def __enter__(self):
        self.dns, self.rdap, self.whois, self.tls = (
            self.enter_context(kind()) for kind in (DnsServer, RdapServer, WhoisServer, TlsServer)
        )
        self.web = self.tls.web = self.enter_context(WebServer())
        self.authority = trustme.CA(organization_name="Example Authority")
        trust_store = Path(self.enter_context(tempfile.TemporaryDirectory())) / "trusted.pem"
        self.authority.cert_pem.write_to_path(trust_store)
        self.rdap.replies["/dns.json"] = http({"services": [[["com"], [f"{self.rdap.url}/"]]]})
        self.whois.replies["it"] = f"domain: IT\nwhois: {LOOPBACK}:{self.whois.port}\n".encode()
        self.network = Network(
            name_servers=(LOOPBACK,),
            dns_port=self.dns.port,
            rdap_bootstrap=f"{self.rdap.url}/dns.json",
            whois_root=LOOPBACK,
            whois_port=self.whois.port,
            tls_port=self.tls.port,
            http_port=self.web.port,
            trust_store=trust_store,
            may_connect=lambda ip: str(ip) == LOOPBACK,
            proxies={},
        )
        self.environment = {
            "ASKANCE_NAME_SERVERS": LOOPBACK,
            "ASKANCE_DNS_PORT": str(self.dns.port),
            "ASKANCE_RDAP_BOOTSTRAP": self.network.rdap_bootstrap,
            "ASKANCE_WHOIS_ROOT": f"{LOOPBACK}:{self.whois.port}",
            "ASKANCE_TRUST_STORE": str(trust_store),
        }
        return self

    def add_abuse_desks(self, domain, registrar="abuse@registrar.example"):
        record = rdap_record(domain)
        record["entities"][0]["entities"] = [abuse_desk(registrar)]
        self.rdap.replies[f"/domain/{domain}"] = http(record)
        blocks = {"127.0.0.0/8": f"{self.rdap.url}/wider/", "127.0.0.0/24": f"{self.rdap.url}/"}
        self.rdap.replies["/ipv4.json"] = http(
            {"services": [[[b], [u]] for b, u in blocks.items()]}
        )
        self.rdap.replies[f"/ip/{LOOPBACK}"] = http(network_record())

    def add_site(self, domain, created="2011-04-05"):
        """A registered domain with mail, which also answers as www."""
        self.rdap.replies[f"/domain/{domain}"] = http(rdap_record(domain, created))
        self.whois.replies[domain] = whois_record(domain, created)
        for host in (domain, f"www.{domain}"):
            self.dns.replies[host, "A"] = [LOOPBACK]
            self.tls.replies[host] = self.authority.issue_cert(host)
            self.web.replies[host, "/"] = html("<title>Welcome</title>")
        self.dns.replies[domain, "NS"] = ["ns2.host.example.", "NS1.host.example."]
        self.dns.replies[domain, "MX"] = ["10 mail.host.example."]
        self.dns.replies[domain, "TXT"] = ['"a token"', '"v=sp" "f1 -all"']
        self.dns.replies[f"_dmarc.{domain}", "TXT"] = ['"v=DMARC1; p=reject"']
