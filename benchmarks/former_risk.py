"""A baseline: the risk of Askance 0.1.0, which learned nothing from the log, at its default."""

import math
from datetime import timedelta

from askance.watch.alerts.steps import wording


def alerts(scanned):
    """Whether one person's events, in order of time, ever reach the threshold."""
    sums, seen, work, most_work, last = {}, {}, 0.0, 0.0, None
    for event, profile, judged in scanned:
        if judged.level == 3:
            continue
        when, novelty = seen.get(said := wording(event), (None, 0))
        novelty = 0.2 * novelty if when and event.time - when <= timedelta(days=7) else 1
        seen[said] = event.time, novelty
        days, last = (event.time - (last or event.time)) / timedelta(days=1), event.time
        work = work * 0.5 ** (3 * days) + novelty * (not judged.is_off)
        most_work = max(work, most_work * 0.5 ** (days / 7))
        own = judged.subject if judged.is_off else None
        sums = {s: n * 0.5**days - 0.05 * novelty * (s != own) for s, n in sums.items()}
        sums = {subject: amount for subject, amount in sums.items() if amount >= 0.05}
        if judged.is_off:
            breadth = len(profile.categories) or 1
            weight = (1 - 0.2 / breadth) * judged.off_topic ** (1 + 2 / breadth)
            sums[own] = sums.get(own, 0) + novelty * weight
            busyness = min(4, 1 + 1.2 * math.log(max(1, most_work / 15)))
            if 0.85 * max(sums.values()) + 0.15 * sum(sums.values()) >= 2.5 * busyness:
                return True
    return False
