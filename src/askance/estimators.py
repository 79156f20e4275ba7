"""What scikit-learn's tools ask of an estimator, for those that must load without it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from importlib import import_module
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


class Estimator(ABC):  # noqa: B024
    """A subclass keeps each argument of its constructor under the same name."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **values: Any) -> Self:
        if unknown := values.keys() - self.get_params():
            raise AskanceError(f"{type(self).__name__} has no parameter {min(unknown)!r}.")
        vars(self).update(values)
        return self

    def __repr__(self) -> str:
        usual = signature(type(self)).parameters
        given = (
            item for item in self.get_params().items() if item[1] is not usual[item[0]].default
        )
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in given)})"


class Transformer(Estimator):
    """A subclass has a `fit`, and passes what it `transform`s through `_as_asked`."""

    fit: Callable[..., Any]

    @abstractmethod
    def transform(self, X: Any) -> Any: ...

    @abstractmethod
    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]: ...

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> Any:
        X = list(X) if isinstance(X, Iterator) else X  # It is read twice.
        return self.fit(X, y, **options).transform(X)

    def set_output(self, *, transform: str | None = None) -> Self:
        """`transform` is "pandas" or "polars" for frames, or "default" for arrays."""
        if transform:
            self._sklearn_output_config = {"transform": transform}  # `clone` copies this.
        return self

    def _as_asked(self, result: NDArray[Any], X: Any) -> Any:
        """A frame with the index of `X`, if this estimator or scikit-learn is set to give one."""
        kind = vars(self).get("_sklearn_output_config", {}).get("transform")
        if kind is None and (sklearn := sys.modules.get("sklearn")):
            kind = sklearn.get_config()["transform_output"]
        names = self.get_feature_names_out
        if kind == "pandas":
            index = X.index if hasattr(X, "iloc") else None
            return import_module(kind).DataFrame(result, index, names())
        if kind == "polars":
            return import_module(kind).DataFrame(result, list(names()), orient="row")
        return result

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(required=False), transformer_tags=TransformerTags())


class Classifier(Estimator):
    """If a subclass's `fit` fails, the earlier fit stays."""

    def __init_subclass__(cls) -> None:
        if (fit := vars(cls).get("fit")) is None:
            return

        @wraps(fit)
        def guarded(self: Self, *arguments: Any, **options: Any) -> Any:
            with keeping_earlier_fit(self):
                return fit(self, *arguments, **options)

        cls.fit = guarded  # type: ignore[attr-defined]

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
