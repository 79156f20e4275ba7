"""Running a detector over any number of posts."""

from askance.sift.running.job import Job, Sifted
from askance.sift.running.run import Run, matches_over_time, open_run

__all__ = ["Job", "Run", "Sifted", "matches_over_time", "open_run"]
