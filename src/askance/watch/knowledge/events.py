"""Who did what to whom, from a spaCy parse with the English models' labels."""

from collections.abc import Iterator
from itertools import islice, product

from spacy.tokens import Doc, Token

from askance.watch.knowledge.frames import Frame

_MOST_PAIRS = 16  # Of agents and targets, for one verb.
_FARTHEST = 8  # Steps up a chain of verbs or a list of nouns.
_DENIALS = frozenset("no neither nobody none nothing never".split())
_NOT_DOING = frozenset("fail refuse decline deny".split())
_PART_OF_NAME = ("compound", "amod", "nmod", "poss", "nummod")


def find_events(document: Doc) -> Iterator[Frame]:
    if not document.has_annotation("DEP"):
        return
    for token in document:
        if token.pos_ == "VERB" and token.dep_ not in ("amod", "aux", "auxpass", "compound"):
            yield from _events(token)
        elif token.dep_ == "appos" and token.pos_ in ("NOUN", "PROPN"):
            yield _frame(token, "relation", "be", token.head, token)
        elif token.dep_ == "poss" and token.pos_ == "PROPN":
            yield _frame(token.head, "relation", "have", token, None)._replace(
                target=_phrase(token.head, without=token)
            )
        elif token.lemma_ == "be":
            pairs = product(_listed(_subjects(token)), _listed(_children(token, "attr")))
            for subject, predicate in islice(pairs, _MOST_PAIRS):
                yield _frame(token, "relation", "be", subject, predicate, _is_denied(token))


def _events(verb: Token) -> Iterator[Frame]:
    subjects, objects = _subjects(verb), _shared(verb, "dobj")
    if _is_passive(verb):
        agents = [noun for by in _shared(verb, "agent") for noun in _children(by, "pobj")]
        targets = objects or subjects
    else:
        agents, targets = subjects, objects
        if verb.dep_ == "relcl" and not objects and verb.head not in subjects:
            targets = [verb.head]  # The bank that they robbed.
    name = " ".join([verb.lemma_, *(each.lower_ for each in _children(verb, "prt"))]).lower()
    links = [
        f"{word.lower_} {_phrase(noun)}"
        for word in _children(verb, "prep", "dative")
        for noun in _listed(_children(word, "pobj"))
    ]
    links += [f"to {_phrase(x)}" for x in _children(verb, "dative") if x.pos_ != "ADP"]
    if _is_passive(verb) and objects:
        links += [f"to {_phrase(subject)}" for subject in subjects]  # Iran was sold missiles.
    nobody: list[Token | None] = [None]
    pairs = product(_listed(agents) or nobody, _listed(targets) or nobody)
    for agent, target in islice(pairs, _MOST_PAIRS):
        if agent is not None or target is not None:
            denied = _is_denied(verb) or any(map(_is_nobody, (agent, target)))
            yield _frame(verb, "event", name, agent, target, denied)._replace(links=tuple(links))


def _frame(
    word: Token,
    kind: str,
    name: str,
    agent: Token | None,
    target: Token | None,
    denied: bool = False,
) -> Frame:
    frame = Frame(word.text, word.idx, word.idx + len(word), kind, name)
    return frame._replace(agent=_phrase(agent), target=_phrase(target), negated=denied)


def _children(word: Token, *labels: str) -> list[Token]:
    return [child for child in word.children if child.dep_ in labels]


def _shared(verb: Token, label: str) -> list[Token]:
    """In "arrested and charged him", the first verb has the second's object."""
    twins = [each for each in _children(verb, "conj") if each.i == verb.i + 2]
    return _children(verb, label) or [x for twin in twins for x in _children(twin, label)]


def _listed(words: list[Token]) -> list[Token]:
    """With those joined to them by "and", and the nouns that "which" and "who" stand for."""
    words = [
        word.head.head
        if word.lower_ in ("who", "whom", "which", "that") and word.head.dep_ == "relcl"
        else word
        for word in words
    ]
    return sorted({each for word in words for each in (word, *word.conjuncts)})


def _shares_subject(verb: Token) -> bool:
    is_dependent = verb.dep_ in ("conj", "xcomp", "advcl")
    return is_dependent and not _children(verb, "nsubj", "nsubjpass")


def _subjects(verb: Token) -> list[Token]:
    for _ in range(_FARTHEST):
        if not _shares_subject(verb):
            break
        if verb.dep_ == "xcomp" and (told := _children(verb.head, "dobj")):
            return told  # They urged Iran to sell.
        verb = verb.head
    return _listed(_children(verb, "nsubj", "nsubjpass")) or [verb.head] * (verb.dep_ == "acl")


def _is_passive(verb: Token) -> bool:
    if _children(verb, "auxpass", "nsubjpass", "agent"):
        return True
    if verb.tag_ != "VBN" or _children(verb, "aux", "nsubj", "dobj"):
        return False
    return verb.dep_ == "acl" or (verb.dep_ == "conj" and bool(_children(verb.head, "auxpass")))


def _is_denied(verb: Token, steps: int = _FARTHEST) -> bool:
    children = list(verb.children)
    denies = any(
        (child.dep_ == "neg" and not _is_not_only(child))
        or (child.dep_ in ("preconj", "advmod") and child.lower_ in _DENIALS)
        or (
            child.dep_ == "advmod"
            and any(c.lower_ in ("no", "not") for c in child.lefts)
            and child.lower_ == "longer"
        )
        for child in children
    )
    if not steps or denies or not _shares_subject(verb):
        return denies
    if verb.dep_ == "xcomp":
        return (verb.head.lemma_ in _NOT_DOING) != _is_denied(verb.head, steps - 1)
    # "Did not buy or sell" denies both, and "did not buy but sold" only one.
    is_joined = any(each.lower_ in ("or", "nor") for each in _children(verb.head, "cc"))
    return verb.dep_ == "conj" and is_joined and _is_denied(verb.head, steps - 1)


def _is_not_only(word: Token) -> bool:
    return word.doc[word.i + 1 : word.i + 2].text.lower() in ("only", "just")


def _is_nobody(noun: Token | None) -> bool:
    if noun is None:
        return False
    marks = (x for each in (noun, *noun.conjuncts) for x in _children(each, "det", "preconj"))
    return any(word.lower_ in _DENIALS for word in (noun, *marks))


def _phrase(noun: Token | None, without: Token | None = None) -> str:
    """A noun with the words before it that belong to it, or the whole name that it is part of."""
    if noun is None:
        return ""
    document = noun.doc
    parts = [
        x for x in noun.lefts if x.dep_ in _PART_OF_NAME and (without is None or x.i > without.i)
    ]
    first, last = min([noun.i, *(part.left_edge.i for part in parts)]), noun.i
    if noun.ent_type_ and without is None:
        while last + 1 < len(document) and document[last + 1].ent_iob_ == "I":
            last += 1
    if noun.lower_ == "one" and _is_nobody(noun):
        return "no one"
    words = document[first : last + 1]
    words = words[1:] if len(words) > 1 and words[0].pos_ == "DET" else words
    words = words[:-1] if len(words) > 1 and words[-1].tag_ == "POS" else words
    return " ".join(words.text.split())
