"""Every benchmark, each in a process of its own. Name some to run only those."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from askance.parallel import core_count

# Those that go by the clock need the machine to themselves.
TIMED = """commands interfaces topics service proxy lists messages pages comments sift_run
sift_command logs growth limits""".split()
# The others measure accuracy, or processor time, and so take a core each. The longest come first.
UNTIMED = """thesis assignments concepts sift alerts searches platt sites sift_tags manipulation
addresses mentions gazetteer private""".split()
UNTIMED += ["assignments redrawn default", "assignments unseen default"]


def passes(name, **environment):
    start = time.monotonic()
    command = [sys.executable, "-m", *f"benchmarks.{name}".split()]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)
    print(f"\n## {name}, in {time.monotonic() - start:.0f} s\n{done.stdout}", end="", flush=True)
    return not done.returncode


wanted = sys.argv[1:] or UNTIMED + TIMED
untimed = [name for name in wanted if name in UNTIMED]
with ThreadPoolExecutor(core_count()) as cores:
    passed = dict(
        zip(untimed, cores.map(partial(passes, OMP_NUM_THREADS="1"), untimed), strict=True)
    )
passed |= {name: passes(name) for name in wanted if name not in UNTIMED}
failed = [name for name in wanted if not passed[name]]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
