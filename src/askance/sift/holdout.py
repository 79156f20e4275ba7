"""The paper's evaluation within one source: train on 80% of the posts, and test on the rest."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from askance.errors import AskanceError
from askance.files.posts import Post
from askance.sift.choice import SIDES, Choice, Placed
from askance.sift.evaluation import SubjectDetector
from askance.sift.exploration import Plan
from askance.sift.training import fit_to_choices


def is_held_out(post: Post, seed: int) -> bool:
    """True of one post in five. The words decide, so that a repost cannot lie on both sides."""
    words = " ".join(post.document.casefold().split()).encode(errors="replace")
    return int.from_bytes(blake2b(words, digest_size=8, salt=str(seed).encode()).digest()) % 5 == 0


def retrained(detector: SubjectDetector, posts: Iterable[Post], seed: int = 0) -> SubjectDetector:
    """The model anew, with its own settings and forums, from the posts that are not held out."""
    model, subject = detector
    forums = [Placed(name, side, 0) for side in SIDES for name in detector.forums.get(side, ())]
    if not detector.forums.get("in"):
        raise AskanceError("--held-out is for a detector that was trained with forums as labels.")
    twin: Any = type(model)()
    vars(twin).update({key: value for key, value in vars(model).items() if key[-1] != "_"})
    usable = (post for post in posts if not is_held_out(post, seed))
    try:
        fit_to_choices(twin, usable, [Choice(subject, [], forums)], Plan(seed=seed))
    except AskanceError as error:
        raise AskanceError(
            f"{error} --held-out needs posts from the forums that the model was trained on."
        ) from error
    return SubjectDetector(twin, subject)
