"""The radius–margin estimate, by which Joachims chose a kernel without a validation set."""

from svmlesson._internal.arrays import Floats, Samples
from svmlesson.svm import SVC
from svmlesson.theory import enclosing_ball


def radius_margin(model: SVC, X: Samples) -> Floats:
    """R²‖w‖² for each topic of a model that was trained on X: the estimate of its VC dimension.

    R is the radius of the smallest ball around the training samples in the kernel's feature space.
    """
    # w = Σ c_i φ(x_i), so ‖w‖² = Σ c_i wᵀφ(x_i) = Σ c_i (f(x_i) − b), and Σ c_i = 0 removes b.
    f = model.decision_function(X[model.support_]).reshape(len(model.support_), -1)
    return enclosing_ball(model.kernel_(X)).radius ** 2 * (model.dual_coef_ * f.T).sum(axis=1)
