"""From text to terms."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from Stemmer import Stemmer

STOP_WORDS = ENGLISH_STOP_WORDS - {"interest"}  # in financial news it is a subject, and a topic's name
WORD = re.compile(r"[^\W\d_]{2,}")


def tokenise(text: str) -> list[str]:
    """The Porter stems of a text's words: runs of two or more letters, less the stop words.

    Parameters
    ----------
    text : str

    Returns
    -------
    list of str

    Examples
    --------
    >>> tokenise("Ships are loading 5,000 tonnes of wheat")
    ['ship', 'load', 'tonn', 'wheat']
    """
    if not isinstance(text, str):
        raise TypeError(f"{text!r:.60} is not text. Give one string at a time.")
    return [_stem(word) for word in WORD.findall(text.lower()) if word not in STOP_WORDS]


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    return Stemmer("porter").stemWord(word)  # a new one each time, since threads may not share a stemmer
