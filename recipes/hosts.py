"""Rebuilds the list of platforms and the words of sites' navigation. Give the folder of data, and
the folder to write them in."""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from askance.sites.address import Kind
from askance.sites.address.guests import first_step, words_of
from askance.sites.address.index import listed_hosts
from askance.sites.address.knowledge import Knowledge
from askance.sites.address.ownership import is_official
from recipes.addresses import FEEDS, honest_links
from recipes.common import rows_of

KINDS = {
    "free_subdomain_hosts": "shared",
    "free_file_hosts": "uploads",
    "self_service_creation_platform_domains": "uploads",
    "social_landing_hosts": "uploads",
    "url_shorteners": "shorteners",
    "bulk_mailer_url_root_domains": "shorteners",
}
# Their own pages are what people mostly meet there.
NOT_PLATFORMS = {"aliyun.com", "beehiiv.com", "inmotionhosting.com", "spoton.com", "telegram.org"}
FEWEST_TENANTS, FEWEST_MONTHS = 8, 4
FEWEST_SITES = {"subdomains": 20, "steps": 3}
_FOR_USERS = re.compile(r"[^.]+\.(app|cloud|dev|media|network|page|run|site|website)")


def platforms(data: Path, knowledge: Knowledge) -> dict[str, set[str]]:
    found, famous = defaultdict(set), set(knowledge.famous_sites())
    for row in rows_of(data, "hosts"):
        if row["host"] not in NOT_PLATFORMS:
            found[KINDS[row["list"]]].add(host := row["host"].lower())
            # Such a platform keeps its own pages elsewhere, and gives each user a name here.
            if (
                _FOR_USERS.fullmatch(host)
                and host not in famous
                and KINDS[row["list"]] == "uploads"
            ):
                found["shared"].add(host)
    found["shorteners"] -= knowledge.hosts("shorteners")  # Which a user may switch off.
    # A known site under which phishing keeps appearing, each time with a new name, lets them out.
    tenants, months = defaultdict(set), defaultdict(set)
    for feed, (tune, _) in FEEDS.items():
        for row in rows_of(data, f"phishing_{feed}"):
            host = re.sub(r"^\w+://(www\.)?|[:/?#].*", "", row["url"].lower())
            if row["date"] < tune and host.count(".") == 2:
                tenants[parent := host.partition(".")[2]].add(host)
                months[parent].add(row["date"][:7])
    for site, names in tenants.items():
        if len(names) >= FEWEST_TENANTS and len(months[site]) >= FEWEST_MONTHS:
            is_known = knowledge.lists_holding([site])[0] and not knowledge.organisations.owner(
                site
            )
            if is_known and knowledge.ownership.of_host(f"a.{site}").site != f"a.{site}":
                found["shared"].add(site)
    return found


def navigation(data: Path, knowledge: Knowledge) -> dict[str, set[str]]:
    """Words that many sites have in a subdomain, or in the first step of a path."""
    using: dict[str, dict[str, set[str]]] = {kind: defaultdict(set) for kind in FEWEST_SITES}
    for host in listed_hosts("crux"):
        if host.count(".") > 1 and not host.startswith("www."):
            address = knowledge.ownership.of_host(host)
            if address.kind is Kind.DOMAIN and not is_official(address.site):
                for word in words_of(address.subdomain):
                    using["subdomains"][word].add(address.site)
    for link in honest_links(data, knowledge.ownership):
        if link.part != "test" and link.address.kind is Kind.DOMAIN:
            for word in words_of(first_step(link.address.path)):
                using["steps"][word].add(link.address.site)
    return {
        kind: {word for word, sites in using[kind].items() if len(sites) >= fewest and word[2:]}
        for kind, fewest in FEWEST_SITES.items()
    }


def _toml(remark: str, lists: Mapping[str, Iterable[str]]) -> str:
    wrap = textwrap.TextWrapper(100, break_on_hyphens=False, break_long_words=False).fill
    tables = (
        f'{name} = """\n{wrap(" ".join(sorted(lists[name])))}\n"""\n' for name in sorted(lists)
    )
    return f"# {remark} Built by recipes/hosts.py.\n\n" + "\n".join(tables)


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    remark = "Further hosts of the kinds in hosts.toml. See organisations-notices.txt."
    (out / "platforms.toml").write_text(_toml(remark, dict.fromkeys(KINDS.values(), ())))
    knowledge = Knowledge()  # Without an earlier run's platforms.
    (out / "platforms.toml").write_text(_toml(remark, platforms(data, knowledge)))
    remark = "Words that many honest sites use in their addresses."
    (out / "navigation.toml").write_text(_toml(remark, navigation(data, knowledge)))
