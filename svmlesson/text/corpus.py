"""The path by which pickles from versions up to 0.2.0 name a corpus and its stories."""

from svmlesson.datasets.corpus import Corpus, Story, select

__all__ = ["Corpus", "Story", "select"]
