"""What scikit-learn's tools ask of an estimator, for those that must load without it."""

from abc import ABC, abstractmethod
from inspect import signature
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray

from askance.errors import AskanceError


class Classifier(ABC):
    """A subclass keeps each argument of its constructor under the same name."""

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
