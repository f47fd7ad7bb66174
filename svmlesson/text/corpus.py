"""The path by which pickles from version 0.1.0 name a corpus and its stories."""

from svmlesson.datasets.corpus import Corpus, Story

__all__ = ["Corpus", "Story"]
