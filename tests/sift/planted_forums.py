"""Made-up forums whose subjects are known."""

import random

from askance.files.posts import Post

WORDS = {
    "security": "malware exploit cipher attacker backdoor phishing botnet password",
    "food": "recipe oven sauce butter garlic dough onion roast",
    "films": "director actor scene camera script sequel cinema villain",
    "garden": "compost soil seeds roots weeds slugs prune flower",
    "chat": "weekend friend morning story idea question",
}
# Each forum's posts take these subjects in turn.
FORUMS = {
    "NetSec": ["security"],
    "ciphers": ["security"],
    "malware": ["security"],
    "technology": ["security", "films", "garden"],
    "cooking": ["food"],
    "baking": ["food"],
    "movies": ["films"],
    "cinema": ["films"],
    "allotment": ["garden"],
}


# Subjects far narrower than a forum. The first word names each, and the rest go with it.
NARROW = {
    "password": "passphrase salt login vault reset",
    "sourdough": "starter crust proofing loaf rye",
    "python": "interpreter module import traceback pip",
}
SNAKES = "venom reptile scales terrarium coil"


def pile(size=900, seed=0):
    """Posts with no forums, and each one's narrow subject or None.

    One in thirty is about each subject, though a third of those never name it. As many are about
    snakes, and most of those name the python too.
    """
    draw, filler = random.Random(seed), " ".join(WORDS.values()).replace("password", "").split()
    filler += [f"word{n}" for n in range(300)]
    kinds = [*NARROW.items(), ("python", SNAKES)]
    posts, subjects = [], []
    for n in range(size):
        words, subject = draw.choices(filler, k=draw.randint(10, 25)), None
        if n % 30 < len(kinds):
            name, company = kinds[n % 30]
            words = [name] * (n // 30 % 3 > 0) + draw.sample(company.split(), 3) + words
            subject = None if company == SNAKES else name
        posts.append(Post(id=n, text=" ".join(words)))
        subjects.append(subject)
    return posts, subjects


def planted(each=45, length=16):
    draw = random.Random(0)
    return [
        Post(text=" ".join(words + draw.choices(WORDS["chat"].split(), k=4)), forum=forum)
        for forum, subjects in FORUMS.items()
        for n in range(each)
        for words in [draw.choices(WORDS[subjects[n % len(subjects)]].split(), k=length)]
    ]
