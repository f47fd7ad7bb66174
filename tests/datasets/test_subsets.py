import numpy as np

from svmlesson.datasets.subsets import digits_to_denoise, flippers_and_bills, splice_sites


def test_each_bird_is_used_once_and_training_lengths_are_distinct():
    X, y, X_held, y_held = flippers_and_bills()
    assert len(y) + len(y_held) == 342
    assert (np.diff(X[:, 0]) > 0).all() and np.isin(X_held, X).all()


def test_the_windows_hold_their_sites():
    for kind, start, letters in ("donor", 6, "GT"), ("acceptor", 14, "AG"):
        strings, y = splice_sites(kind)
        marked = np.array([x[start : start + 2] == letters for x in strings])
        assert marked[y > 0].mean() > 0.95 and marked[y < 0].mean() < 0.15
    assert {len(x) for x in splice_sites("donor", 5, whole=True)[0]} == {60}


def test_the_digits_to_denoise_are_not_trained_on():
    training, clean, _ = digits_to_denoise()
    assert not set(map(tuple, clean)) & set(map(tuple, training))
    assert training.max() == clean.max() == 1
