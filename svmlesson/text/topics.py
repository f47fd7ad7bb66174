"""The forms in which a function may be given its topics."""

import functools
import inspect
from typing import Any, cast

from svmlesson._internal.arrays import Floats
from svmlesson._internal.compiling import F
from svmlesson.metrics import as_indicator


def reads_topics(function: F) -> F:
    """Let the argument Y be any yes-or-no labels. `function` receives a Boolean matrix, one topic a column.

    It must return one column a topic. If Y is one topic as a vector, the caller gets a vector too.
    """
    signature = inspect.signature(function)

    @functools.wraps(function)
    def reading(*args: Any, **kwargs: Any) -> Floats:
        call = signature.bind(*args, **kwargs)
        Y = as_indicator(call.arguments["Y"], "Y")
        call.arguments["Y"] = Y.reshape(len(Y), -1)
        result = function(*call.args, **call.kwargs)
        return result if Y.ndim == 2 else result[:, 0]

    return cast(F, reading)
