"""An error in a module of its own, so that scikit-learn is imported only when it is raised."""

from sklearn.exceptions import NotFittedError

from askance.errors import AskanceError


class NotFitted(AskanceError, NotFittedError):  # type: ignore[misc]
    pass
