"""Jobs for `benchmarks.comments`, which any release can run: JSON in, and JSON out."""

import json
import resource
import sys
import time

from askance.concepts import ConceptReader


def concepts(texts, options):
    found = ConceptReader.load(**options).read_all(texts)
    return [[each.concept for each in mentions if each.stance == "asserted"] for mentions in found]


def reports(texts, options):
    from askance.sites import Checker, Comment

    sites = [f"shop{number}.example" for number in range(len(texts))]
    settings = {"fast_comments": True} if options else {}
    checker = Checker("offline", comments=map(Comment, sites, texts), **settings)
    return [report.facts["comments"].reports > 0 for report in checker.check_all(sites)]


def speed(texts, options):
    starts = time.perf_counter(), time.process_time()
    concepts(texts, options)
    spent = time.perf_counter() - starts[0], time.process_time() - starts[1]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return [*(f"{len(texts) / seconds:,.0f}" for seconds in spent), peak]


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
