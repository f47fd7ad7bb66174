"""Text categorisation: terms and their weights, baseline classifiers, and three Reuters studies."""

from svmlesson.datasets.corpus import Corpus, Story
from svmlesson.datasets.tokens import tokenise
from svmlesson.text.results import TOP_TEN, Study
from svmlesson.text.studies import dumais, joachims, yang_liu
from svmlesson.text.terms import information_gain, tfidf
from svmlesson.text.tuning import Setting, best_setting, cross_validate, tuned

__all__ = [
    "TOP_TEN",
    "Corpus",
    "Setting",
    "Story",
    "Study",
    "best_setting",
    "cross_validate",
    "dumais",
    "information_gain",
    "joachims",
    "tfidf",
    "tokenise",
    "tuned",
    "yang_liu",
]
