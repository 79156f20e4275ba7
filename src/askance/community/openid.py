"""Signing in through a company's OpenID Connect provider: the code flow, with PKCE.

The browser keeps one random secret, from which the state, the nonce and the verifier all follow.
So any worker can finish what another began, and only for the browser that began it.
"""

import hashlib
import hmac
import os
import re
import secrets
import time
from base64 import urlsafe_b64encode
from collections.abc import Collection
from typing import Any
from urllib.parse import quote_plus

import httpx
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import BaseModel, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from askance.community import accounts, names
from askance.community.rates import Rate
from askance.errors import AskanceError, Forbidden
from askance.loopback import is_loopback
from askance.store.tables.accounts import Account
from askance.store.texts import typed

SECRET_VARIABLE = "ASKANCE_OPENID_SECRET"
RETURNS = Rate("sign-ins from your address", 600, 15)  # A whole office may share one.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_GOOGLE = "accounts.google.com"
# Issuers at which anyone can get an account. At Microsoft's, only the listed tenants are such.
_PUBLIC = re.compile(
    r"""(?ix) (?:www\.)? (?:
        accounts\.google\.com | appleid\.apple\.com | account\.apple\.com | login\.live\.com
        | gitlab\.com | codeberg\.org | gitea\.com | huggingface\.co | orcid\.org | slack\.com
        | facebook\.com | linkedin\.com | paypal\.com | discord\.com | dropbox\.com | id\.twitch\.tv
        | (?:login|test)\.salesforce\.com | api\.login\.yahoo\.com | access\.line\.me
        | kauth\.kakao\.com
        | (?:login\.microsoftonline\.com | sts\.windows\.net)
          /(?:common | organizations | consumers | 9188040d-6c67-4c5b-b112-36a304b66dad)
    ) \.? /"""
)
_DOMAIN = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_SECONDS_TO_ANSWER, _SECONDS_OF_SKEW, _SECONDS_DISCOVERED = 10, 60, 3600


class Discovery(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]


class Provider:
    """With `organisations`, it admits only accounts whose `hd` claim is one of those domains."""

    def __init__(
        self,
        issuer: str | None,
        client: str | None,
        organisations: Collection[str] = (),
        anyone: bool = False,
    ) -> None:
        if not (issuer and client):
            raise AskanceError("--openid-issuer and --openid-client go together.")
        if not (secret := os.environ.get(SECRET_VARIABLE)):
            raise AskanceError(f"OpenID Connect needs the client secret in {SECRET_VARIABLE}.")
        self._is_local = is_loopback(_secure(issuer).host)
        self._organisations = sorted(set(map(_domain, organisations)))
        _check_audience(_secure(issuer), bool(organisations), anyone)
        self._issuer, self._client, self._secret = issuer.rstrip("/"), client, secret
        self._found: Discovery | None = None
        self._found_until = 0.0

    async def begin(self, back: str) -> tuple[str, str]:
        """Where to send the browser, and the secret for it to keep."""
        secret, found = secrets.token_urlsafe(), await self._discover()
        challenge = hashlib.sha256(_derived(secret, "verifier").encode()).digest()
        query = {
            "response_type": "code",
            "scope": "openid profile",
            "client_id": self._client,
            "redirect_uri": back,
            "state": _derived(secret, "state"),
            "nonce": _derived(secret, "nonce"),
            "code_challenge": urlsafe_b64encode(challenge).decode().rstrip("="),
            "code_challenge_method": "S256",
        }
        if domains := self._organisations:  # It only narrows the provider's choice of accounts.
            query |= {"scope": "openid profile email", "hd": "*" if domains[1:] else domains[0]}
        return str(httpx.URL(found.authorization_endpoint).copy_merge_params(query)), secret

    async def finish(self, back: str, secret: str, state: str, code: str) -> dict[str, Any]:
        """The verified claims of the ID token."""
        if not (secret and hmac.compare_digest(state.encode(), _derived(secret, "state").encode())):
            raise Forbidden("That sign-in is out of date, or began in another browser. Try again.")
        if not code:
            raise Forbidden("Your organisation did not sign you in.")
        found = await self._discover()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": back,
            "code_verifier": _derived(secret, "verifier"),
        }
        auth = None
        if "client_secret_basic" in found.token_endpoint_auth_methods_supported:
            auth = quote_plus(self._client), quote_plus(self._secret)
        else:
            form |= {"client_id": self._client, "client_secret": self._secret}
        reply = await self._ask("POST", found.token_endpoint, data=form, auth=auth)
        keys = await self._ask("GET", found.jwks_uri)  # Each time, since keys are rotated.
        try:
            nonce = _derived(secret, "nonce")
            claims = self._verified(reply["id_token"], keys, found.issuer, nonce)
        except (JoseError, ValueError, KeyError, TypeError) as error:
            raise Forbidden(f"Your organisation's ID token is not valid ({error}).") from error
        # Never the e-mail address: a personal account can be made with one from work.
        if self._organisations and str(claims.get("hd", "")).lower() not in self._organisations:
            raise Forbidden(f"Sign in with your account at {' or '.join(self._organisations)}.")
        return claims

    def _verified(self, token: str, keys: Any, issuer: str, nonce: str) -> dict[str, Any]:
        registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
        claims = jwt.decode(token, KeySet.import_key_set(keys), registry=registry).claims
        is_shared = claims.get("aud") not in (self._client, [self._client])
        jwt.JWTClaimsRegistry(
            leeway=_SECONDS_OF_SKEW,
            iss={"essential": True, "value": issuer},
            aud={"essential": True, "value": self._client},
            azp={"essential": is_shared, "value": self._client},
            nonce={"essential": True, "value": nonce},
            sub={"essential": True},
            exp={"essential": True},
            iat={"essential": True},
        ).validate(claims)
        return claims

    async def _discover(self) -> Discovery:
        if self._found and time.monotonic() < self._found_until:
            return self._found
        document = await self._ask("GET", f"{self._issuer}/.well-known/openid-configuration")
        try:
            found = Discovery.model_validate(document)
        except ValidationError:
            raise AskanceError(f"{self._issuer} is not an OpenID Connect provider.") from None
        if found.issuer.rstrip("/") != self._issuer:
            raise AskanceError(f"The provider calls itself {found.issuer!r}, not {self._issuer!r}.")
        for endpoint in (found.authorization_endpoint, found.token_endpoint, found.jwks_uri):
            _secure(endpoint, may_be_local=self._is_local)
        self._found, self._found_until = found, time.monotonic() + _SECONDS_DISCOVERED
        return found

    async def _ask(self, method: str, url: str, **options: Any) -> Any:
        client = httpx.AsyncClient(timeout=_SECONDS_TO_ANSWER, trust_env=not self._is_local)
        try:
            async with client:
                return (await client.request(method, url, **options)).raise_for_status().json()
        except httpx.HTTPStatusError as error:
            cause = f"answered with status {error.response.status_code}"
        except (httpx.HTTPError, ValueError) as error:
            cause = f"gave no usable answer ({type(error).__name__})"
        raise AskanceError(f"The provider at {url} {cause}. Try again, or tell your admin.")


def account_for(db: Session, claims: dict[str, Any], *, may_add: bool) -> Account:
    """Found by issuer and subject alone: people can often choose their own name and e-mail."""
    identity = f"{claims['iss']} {claims['sub']}"
    typed(identity, "The ID token's subject", 1000)
    if account := db.scalar(select(Account).filter_by(identity=identity)):
        return account
    if not may_add:
        raise Forbidden("You have no account here, and sign-up is closed.")
    name = stem = names.made_from(str(claims.get("preferred_username") or claims.get("name") or ""))
    while accounts.is_taken(db, name):
        name = f"{stem}-{10_000 + secrets.randbelow(90_000)}"
    return accounts.add(db, name, None, identity)


def _domain(text: str) -> str:
    if not _DOMAIN.fullmatch(domain := text.strip().lower().removeprefix("@")):
        raise AskanceError(f"--openid-organisation takes a domain like corp.example, not {text!r}.")
    return domain


def _check_audience(issuer: httpx.URL, is_restricted: bool, anyone: bool) -> None:
    if anyone and is_restricted:
        raise AskanceError("Give --openid-organisation or --openid-anyone, not both.")
    if anyone or not _PUBLIC.match(f"{issuer.host}{issuer.path}/"):
        return
    is_google = issuer.host == _GOOGLE  # The others have no `hd` claim.
    if not (is_google and is_restricted):
        how = (
            "Name your organisation's domain with --openid-organisation"
            if is_google
            else "Use an issuer that only your organisation has"
        )
        raise AskanceError(
            f"Anyone can get an account at {issuer.host}. {how}, "
            "or welcome everyone with --openid-anyone."
        )


def _derived(secret: str, purpose: str) -> str:
    return hmac.digest(secret.encode(), purpose.encode(), "sha256").hex()


def _secure(text: str, *, may_be_local: bool = True) -> httpx.URL:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    is_local = may_be_local and url.scheme == "http" and is_loopback(url.host)
    if not (is_local or (url.scheme == "https" and url.host)):
        raise AskanceError(f"The OpenID provider's addresses must be https URLs, unlike {text!r}.")
    return url
