"""What people's labels say of a detector (Miniter's Table 6 and Figure 6)."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from askance.sift.audit.sample import Item
from askance.sift.intervals import Rate, Total, share_of, total_of

_Kind = Callable[[Item, float], float]


@dataclass(frozen=True)
class ForumAudit:
    """Rates are estimates for the whole forum, not counts of its lopsided sample."""

    forum: str
    side: str
    posts: int
    labelled: int
    agreement: Rate | None
    both_right: Rate | None
    """The paper's measure: people and detector both give the side that the post is on."""
    people_rate: Rate | None
    detector_rate: float


@dataclass(frozen=True)
class AuditReport:
    forums: list[ForumAudit]
    drawn: int
    labelled: int
    precision: Rate | None
    recall: Rate | None
    agreement: Rate | None
    labellers: dict[str, int]
    labeller_agreement: float | None
    """Among posts with several labels, the share of pairs that agree."""
    labeller_alpha: float | None
    """Krippendorff's: 1 if they always agree, and 0 if only by chance."""
    notes: list[str]


@dataclass
class _Stratum:
    first: Item
    labelled: list[tuple[Item, float]] = field(default_factory=list)


def report_on(items: Sequence[Item], labels: Mapping[str, Mapping[str, bool]]) -> AuditReport:
    votes: dict[str, list[bool]] = defaultdict(list)
    for answers in labels.values():
        for code, answer in answers.items():
            votes[code].append(answer)
    by_forum: dict[str, dict[bool, _Stratum]] = defaultdict(dict)
    sides: dict[str, set[str]] = defaultdict(set)
    for item in items:
        sides[item.forum].add(item.side)
        stratum = by_forum[item.forum].setdefault(item.match, _Stratum(item))
        if item.item in votes:
            stratum.labelled.append((item, _majority(votes[item.item])))
    strata = [stratum for pair in by_forum.values() for stratum in pair.values()]
    matched = [stratum for stratum in strata if stratum.first.match]
    passed = [stratum for stratum in strata if not stratum.first.match]
    found, missed = _total(matched, _relevant), _total(passed, _relevant)
    # Labels on one verdict alone say nothing of the other.
    covered = all(any(s.labelled for s in group) for group in (matched, passed) if group)
    forums = [_forum(name, sides[name], list(by_forum[name].values())) for name in by_forum]
    return AuditReport(
        sorted(
            forums, key=lambda row: ({"in": 0, "out": 1}.get(row.side, 2), row.forum.casefold())
        ),
        len(items),
        len(votes),
        _share(matched, _relevant),
        share_of(found, missed) if covered and passed else None,
        _share(strata, _agrees) if covered else None,
        {who: len(answers) for who, answers in labels.items()},
        *_among_labellers([cast for cast in votes.values() if len(cast) > 1]),
        _notes(strata, len(items), list(votes.values())),
    )


def _majority(votes: Sequence[bool]) -> float:
    """A tie counts half each way. To drop it would drop the hardest posts."""
    return 0.5 if 2 * sum(votes) == len(votes) else float(2 * sum(votes) > len(votes))


def _relevant(_: Item, label: float) -> float:
    return label


def _agrees(item: Item, label: float) -> float:
    return label if item.match else 1 - label


def _both_right(item: Item, label: float) -> float:
    return _agrees(item, label) * (item.match == (item.side == "in"))


def _total(strata: Sequence[_Stratum], kind: _Kind) -> Total:
    return total_of([(s.first.stratum_posts, [kind(*each) for each in s.labelled]) for s in strata])


def _share(strata: Sequence[_Stratum], kind: _Kind) -> Rate | None:
    return share_of(_total(strata, kind), _total(strata, lambda item, label: 1 - kind(item, label)))


def _forum(name: str, sides: set[str], strata: Sequence[_Stratum]) -> ForumAudit:
    posts = sum(stratum.first.stratum_posts for stratum in strata)
    # With one verdict unlabelled, the other alone would give a lopsided picture.
    covered = strata if all(stratum.labelled for stratum in strata) else []
    return ForumAudit(
        name,
        min(sides) if len(sides) == 1 else "",
        posts,
        sum(len(stratum.labelled) for stratum in strata),
        _share(covered, _agrees),
        _share(covered, _both_right) if sides <= {"in", "out"} else None,
        _share(covered, _relevant),
        sum(stratum.first.stratum_posts for stratum in strata if stratum.first.match) / posts,
    )


def _among_labellers(votes: Sequence[Sequence[bool]]) -> tuple[float | None, float | None]:
    if not votes:
        return None, None
    count, yes = sum(map(len, votes)), sum(map(sum, votes))
    clashes = sum(2 * sum(v) * (len(v) - sum(v)) / (len(v) - 1) for v in votes)
    by_chance = 2 * yes * (count - yes) / (count - 1)
    return 1 - clashes / count, 1 - clashes / by_chance if by_chance else None


def _notes(strata: Sequence[_Stratum], drawn: int, votes: Sequence[Sequence[bool]]) -> list[str]:
    notes = []
    if blank := drawn - len(votes):
        notes.append(
            f"Left unlabelled: {blank:,} of {drawn:,} posts. The figures take them to be like the "
            "rest of their forum and verdict."
        )
    if unseen := sum(stratum.first.stratum_posts for stratum in strata if not stratum.labelled):
        notes.append(
            f"No label speaks for {unseen:,} posts, as none of their forum and verdict has one. "
            "The estimates leave them out, and the intervals allow for the worst."
        )
    if ties := sum(_majority(cast) == 0.5 for cast in votes):
        notes.append(f"Labellers split evenly on {ties:,} of the posts, which count half each way.")
    if all(stratum.first.match for stratum in strata):
        notes.append("Recall needs posts that did not match: draw from all the posts.")
    return notes
