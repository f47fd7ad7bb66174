"""What the SVMs and the other kernel methods share, as scikit-learn estimators."""
