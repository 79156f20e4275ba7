"""The certificate that a site presents. The site is sent nothing beyond the TLS handshake."""

import asyncio
import ssl
from contextlib import closing, suppress

import httpx
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import AuthorityInformationAccessOID

from askance.sites.address import Address, Kind
from askance.sites.facts import Facts, as_facts
from askance.sites.online import http, trust
from askance.sites.online.base import OnlineSource, hosts_of
from askance.sites.online.client import HOUR, NoAddress, read_capped
from askance.sites.online.connections import connect_securely
from askance.sites.online.network import Server
from askance.sites.online.outcomes import NoData, PrivateAddress
from askance.sites.online.tasks import optional
from askance.sites.online.values import plain_name
from askance.sites.sources import Answer, Reach, Status

_HANDSHAKES_AT_ONCE = 4


class Certificate(OnlineSource):
    name = "certificate"
    reach = Reach.SITE
    party = "the site"
    lifetime = HOUR

    def subject(self, address: Address) -> str:
        if address.kind not in (Kind.DOMAIN, Kind.IP):
            raise NoData("the certificate belongs to the service that hosts this address")
        return " ".join(hosts_of(address))

    async def query(self, address: Address, until: float) -> Answer:
        failure: Exception = NoData("the name does not lead to any server")
        for host in hosts_of(address):
            server = Server(host, self.client.network.tls_port)
            try:
                async with self.client.turn(server, _HANDSHAKES_AT_ONCE):
                    return Answer(Status.FOUND, await self._examine(server, until))
            except PrivateAddress:
                raise NoData("the site is at a private address, which is never contacted") from None
            except NoAddress:
                pass
            except OSError as error:
                failure = error
        raise failure

    async def _examine(self, server: Server, until: float) -> Facts:
        try:
            return _facts(await self._handshake(server, self.client.public_tls))
        except ssl.SSLCertVerificationError as error:
            code = error.verify_code
        # A refused handshake keeps no certificate, so its dates take a second one.
        shown = await optional(self._handshake(server, trust.unverified_context()), until)
        if code in trust.PROBLEMS:
            return _facts(shown, trust.PROBLEMS[code])
        if await optional(self._handshake(server, self.client.openssl_tls), until):
            return {"tls_valid": True}  # Its issuer and dates are those of the user's own proxy.
        if code != trust.ISSUER_MISSING or not shown or not (link := _issuer_link(shown)):
            return _facts(shown, "untrusted")
        return await optional(self._with_intermediate(server, shown, link), until) or _dates(shown)

    async def _with_intermediate(self, server: Server, shown: x509.Certificate, link: str) -> Facts:
        """Browsers fetch the link that a site leaves out of its chain, so nobody notices."""
        url = httpx.URL(link).copy_with(port=self.client.network.http_port)
        async with http.opened(self.client, url, {}) as reply:
            issuer = x509.load_der_x509_certificate(await read_capped(reply.aiter_raw()))
        if issuer.subject == issuer.issuer:  # Once loaded, it would count as an authority.
            return _facts(shown, "untrusted")
        context = await asyncio.to_thread(trust.public_context, self.client.network.trust_store)
        context.load_verify_locations(cadata=issuer.public_bytes(Encoding.DER))
        try:
            return _facts(await self._handshake(server, context))
        except ssl.SSLCertVerificationError as error:
            return _facts(shown, trust.PROBLEMS.get(error.verify_code, "untrusted"))

    async def _handshake(self, server: Server, context: ssl.SSLContext) -> x509.Certificate:
        with closing(await connect_securely(self.client, server, context)) as connection:
            presented = connection.writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
        return x509.load_der_x509_certificate(presented)


def _facts(certificate: x509.Certificate | None, problem: str | None = None) -> Facts:
    # Otherwise the issuer is either an unproven claim or someone else's.
    issuer = _issuer(certificate) if certificate and problem in (None, "expired") else None
    facts = as_facts({"tls_valid": problem is None, "tls_problem": problem, "tls_issuer": issuer})
    return facts | _dates(certificate) if certificate else facts


def _dates(certificate: x509.Certificate) -> Facts:
    return {
        "tls_issued": certificate.not_valid_before_utc.date().isoformat(),
        "tls_expires": certificate.not_valid_after_utc.date().isoformat(),
    }


def _issuer_link(certificate: x509.Certificate) -> str | None:
    with suppress(x509.ExtensionNotFound, ValueError):
        ways = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess)
        for way in ways.value:
            is_issuer = way.access_method == AuthorityInformationAccessOID.CA_ISSUERS
            if is_issuer and (link := str(way.access_location.value)).startswith("http://"):
                return link
    return None


def _issuer(certificate: x509.Certificate) -> str | None:
    names = certificate.issuer.get_attributes_for_oid(x509.NameOID.ORGANIZATION_NAME)
    return plain_name(names[0].value) if names else None
