"""Every live figure in the package, with each control at each of its extremes."""

import json

import numpy as np
import pytest

from benchmarks.figure_catalogue import live_figures, positions

FIGURES = live_figures()


def check(figure, frame):
    assert frame.readout.strip(), figure.state
    assert frame.numbers or not frame.solved, "return the numbers drawn in the Frame"
    for name, value in frame.numbers.items():
        value = np.asarray(value)
        assert value.dtype.kind != "f" or not np.isnan(value).any(), (name, figure.state)
    assert "nan" not in frame.readout.replace(",", " ").replace(".", " ").split(), figure.state
    assert not [w.message for w in frame.warnings if issubclass(w.category, RuntimeWarning)], figure.state


@pytest.mark.parametrize("name", FIGURES)
def test_controls_at_their_extremes(name):
    figure = FIGURES[name]()
    start, first = figure.state, figure.frame
    assert first.solved and not first.notice, "the first state is the still picture: make it a good one"
    assert len(figure.view.alt.split()) >= 5
    check(figure, first)

    ends = {key: positions(control) for key, control in figure.controls.items()}
    states = [start | {key: value} for key, values in ends.items() for value in values]
    states += [{key: values[end] for key, values in ends.items()} for end in (0, -1)]
    messages = set()
    for state in states:  # JSON has no bytes, which would travel as buffers, and Colab drops those
        check(figure, figure.set(**state))
        messages.add(
            json.dumps(figure.view.get_state() | {"frame": figure.view.frame | {"count": 0}}, allow_nan=False)
        )
    assert len(messages) > 1 or not ends, "no control changes anything"
    assert figure.reset().readout == first.readout, "the frame must depend on the state alone"
