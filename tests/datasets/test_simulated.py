import numpy as np
import pytest

from svmlesson.datasets.simulated import SHAPES, means_and_residuals, pairs


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_is_uncorrelated(shape):
    assert abs(np.corrcoef(np.hstack(pairs(shape, 20_000)).T)[0, 1]) < 0.03


def test_means_and_residuals_have_the_variances_of_a_gaussian_sample():
    sizes = np.array([2, 50])
    means, residuals = means_and_residuals(sizes, repeats=5000, d=3)
    assert means.var(axis=(1, 2)) == pytest.approx(1 / sizes, rel=0.05)
    assert [sample.var() for sample in residuals] == pytest.approx(1 - 1 / sizes, rel=0.05)
