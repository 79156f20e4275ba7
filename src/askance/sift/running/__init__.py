"""Running a detector over any number of posts."""

from askance.sift.running.job import Job, Sifted
from askance.sift.running.run import Run, open_run

__all__ = ["Job", "Run", "Sifted", "open_run"]
