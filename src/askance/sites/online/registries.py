"""Which names a top-level domain's registry keeps itself, and so can deny.

It has no record of the names under a suffix that it has handed to someone else, as ac.uk and
gov.uk are to Jisc. Nobody publishes all such suffixes, so only these count as the registry's.
"""

from askance.sites.address.ownership import registries_suffixes

_OWN_SECOND_LEVELS = {
    "ar": "com net org",
    "at": "co or",
    "au": "asn com id net org",
    "br": "com net org",
    "cn": "com net org",
    "co": "com net nom",
    "es": "com nom org",
    "hk": "com idv net org",
    "id": "biz co my or web",
    "il": "co net org",
    "in": "co firm gen ind net org",
    "jp": "co gr ne or",
    "ke": "co ne or",
    "kr": "co ne or pe",
    "mx": "com net org",
    "my": "com net org",
    "ng": "com net org",
    "nz": "co net org",
    "pe": "com net org",
    "pl": "com net org",
    "sg": "com net org",
    "th": "co in or",
    "tr": "com net org",
    "tw": "com idv net org",
    "uk": "co ltd me net org plc",
}


def registry_keeps(domain: str) -> bool:
    match domain.split("."):
        case [_, _]:  # Unless it is itself a suffix, as nhs.uk is.
            return not registries_suffixes().is_public(domain)
        case [_, second, ending]:
            return second in _OWN_SECOND_LEVELS.get(ending, "").split()
    return False
