"""Every benchmark, each in a process of its own. Name some to run only those."""

import subprocess
import sys

ALL = """sites messages addresses pages commands interfaces lists proxy manipulation service topics
comments concepts thesis sift sift_tags sift_command sift_run mentions searches platt gazetteer
assignments alerts private logs growth""".split()

failed = []
for name in sys.argv[1:] or ALL:
    print(f"\n## {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode:
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
