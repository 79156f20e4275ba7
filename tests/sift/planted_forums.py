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


def planted(each=45, length=16):
    draw = random.Random(0)
    return [
        Post(text=" ".join(words + draw.choices(WORDS["chat"].split(), k=4)), forum=forum)
        for forum, subjects in FORUMS.items()
        for n in range(each)
        for words in [draw.choices(WORDS[subjects[n % len(subjects)]].split(), k=length)]
    ]
