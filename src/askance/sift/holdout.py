"""The paper's evaluation within one source: train on 80% of the posts, and test on the rest."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b

from askance.errors import AskanceError
from askance.files.posts import Post
from askance.sift.evaluation import Contestant
from askance.sift.sampling import Sample, forum_key

_MOST_POSTS = 100_000


def is_held_out(post: Post, seed: int) -> bool:
    """True of one post in five. The words decide, so that a repost cannot lie on both sides."""
    words = " ".join(post.document.casefold().split()).encode(errors="replace")
    return int.from_bytes(blake2b(words, digest_size=8, salt=str(seed).encode()).digest()) % 5 == 0


def retrained(
    contestants: Mapping[str, Contestant], posts: Iterable[Post], seed: int = 0
) -> dict[str, Contestant]:
    """Each model anew, with its own settings and forums, from the posts that are not held out."""
    sides = {name: _labels_by_forum(each) for name, each in contestants.items()}
    wanted = {forum for labels in sides.values() for forum in labels}
    usable = (p for p in posts if forum_key(p.forum) in wanted and not is_held_out(p, seed))
    sample = Sample(_MOST_POSTS, seed).extend(usable).texts()
    fresh = {}
    for name, (model, subject) in contestants.items():
        forums = [forum for forum in sample if forum in sides[name] for _ in sample[forum]]
        texts = [text for forum in sample if forum in sides[name] for text in sample[forum]]
        labels = [sides[name][forum] for forum in forums]
        if len(set(labels)) < 2:
            raise AskanceError(
                f"--held-out needs posts from both the in and the out forums that {name} records. "
                "Give the posts that it was trained on."
            )
        settings = {key: value for key, value in vars(model).items() if not key.endswith("_")}
        twin = type(model)()
        vars(twin).update(settings)
        fresh[name] = Contestant(twin.fit(texts, {subject: labels}, forums=forums), subject)
    return fresh


def _labels_by_forum(contestant: Contestant) -> dict[str, int]:
    return {
        forum_key(forum): label
        for side, label in (("in", 1), ("out", 0))
        for forum in contestant.forums.get(side, ())
    }
