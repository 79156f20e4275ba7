"""What scikit-learn's tools ask of an estimator, for those that must load without it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import signature
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError


@contextmanager
def keeping_earlier_fit(
    estimator: object, failure: type[BaseException] = BaseException
) -> Iterator[None]:
    """If the block fails, the estimator's attributes are put back. So `fit` must replace what it
    has learned, and never change it in place."""
    earlier = dict(vars(estimator))
    try:
        yield
    except failure:
        estimator.__dict__ = earlier
        raise


class Classifier(ABC):
    """A subclass keeps each argument of its constructor under the same name. If its `fit` fails,
    the earlier fit stays."""

    def __init_subclass__(cls) -> None:
        if (fit := vars(cls).get("fit")) is None:
            return

        @wraps(fit)
        def guarded(self: Self, *arguments: Any, **options: Any) -> Any:
            with keeping_earlier_fit(self):
                return fit(self, *arguments, **options)

        cls.fit = guarded  # type: ignore[attr-defined]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **values: Any) -> Self:
        if unknown := values.keys() - self.get_params():
            raise AskanceError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(values)
        return self

    @abstractmethod
    def predict(self, texts: Any) -> NDArray[Any]: ...

    def score(self, texts: Any, labels: ArrayLike) -> float:
        """The share of the texts whose label is predicted."""
        from sklearn.metrics import accuracy_score

        return float(accuracy_score(labels, self.predict(texts)))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(two_d_array=False, string=True),
        )
