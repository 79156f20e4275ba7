"""The certificate that a site presents. Nothing is sent beyond the TLS handshake."""

import asyncio
import ssl

from cryptography import x509

from askance.sites.address import Address, Kind
from askance.sites.facts import as_facts
from askance.sites.online.base import OnlineSource
from askance.sites.online.client import HOUR, NoAddress
from askance.sites.online.network import Server
from askance.sites.online.outcomes import NoData, PrivateAddress
from askance.sites.online.tasks import optional
from askance.sites.online.values import plain_name
from askance.sites.sources import Answer, Reach, Status

_HANDSHAKES_AT_ONCE = 4
# By OpenSSL's X509_V_ERR codes. Any other is "untrusted".
_PROBLEMS = {10: "expired", 18: "self-signed", 62: "wrong-name", 64: "wrong-name"}


class Certificate(OnlineSource):
    name = "certificate"
    reach = Reach.SITE
    party = "the site"
    lifetime = HOUR

    def subject(self, address: Address) -> str:
        if address.kind not in (Kind.DOMAIN, Kind.IP):
            raise NoData("the certificate belongs to the service that hosts this address")
        return address.host

    async def query(self, address: Address, until: float) -> Answer:
        try:
            server = Server(await self.client.locate(address.host), self.client.network.tls_port)
        except PrivateAddress:
            raise NoData("the site is at a private address, which is never contacted") from None
        except NoAddress:
            raise NoData("the name does not lead to any server") from None
        problem = None
        certificate: x509.Certificate | None
        async with self.client.turn(server, _HANDSHAKES_AT_ONCE):
            try:
                certificate = await _handshake(server, address.host, self.client.tls)
            except ssl.SSLCertVerificationError as error:
                problem = _PROBLEMS.get(error.verify_code, "untrusted")
                # A refused handshake keeps no certificate, so its dates take a second one.
                certificate = await optional(_handshake(server, address.host, _credulous()), until)
        facts = {"tls_valid": problem is None, "tls_problem": problem}
        if certificate is not None:
            facts["tls_issued"] = certificate.not_valid_before_utc.date().isoformat()
            facts["tls_expires"] = certificate.not_valid_after_utc.date().isoformat()
            # Otherwise the issuer is either an unproven claim or someone else's.
            if problem in (None, "expired"):
                facts["tls_issuer"] = _issuer(certificate)
        return Answer(Status.FOUND, as_facts(facts))


async def _handshake(server: Server, host: str, context: ssl.SSLContext) -> x509.Certificate:
    _, writer = await asyncio.open_connection(*server, ssl=context, server_hostname=host)
    try:
        presented = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
    finally:
        writer.transport.abort()  # A polite close would wait for the site.
    return x509.load_der_x509_certificate(presented)


def _credulous() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def _issuer(certificate: x509.Certificate) -> str | None:
    names = certificate.issuer.get_attributes_for_oid(x509.NameOID.ORGANIZATION_NAME)
    return plain_name(names[0].value) if names else None
