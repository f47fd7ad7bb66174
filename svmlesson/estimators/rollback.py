"""An error or Ctrl-C in `fit` leaves the model as it was."""

import functools
from typing import Any, TypeVar, cast

from svmlesson._internal.compiling import F
from svmlesson._internal.progress import long_job

Model = TypeVar("Model")


def all_or_nothing(fit: F) -> F:
    """Run `fit` on a copy of the model, and adopt the result only if it succeeds."""

    @functools.wraps(fit)
    def fit_a_copy(self: Any, *args: Any, **kwargs: Any) -> Any:
        with long_job("Training"):
            self.__dict__ = fit(unfitted_copy(self), *args, **kwargs).__dict__
        return self

    return cast(F, fit_a_copy)


def shallow_copy(model: Model) -> Model:
    """`copy.copy`, without the steps of pickling, which take longer than a warm start."""
    copy = object.__new__(type(model))
    copy.__dict__ = vars(model).copy()
    return copy


def unfitted_copy(model: Model) -> Model:
    """A shallow copy without the results of an earlier fit, whose names end in an underscore."""
    copy = shallow_copy(model)
    copy.__dict__ = {name: value for name, value in vars(model).items() if not name.endswith("_")}
    return copy
