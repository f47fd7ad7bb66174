"""A corpus as the studies see it: term counts and topics, split into training and test stories."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from svmlesson._internal.arrays import Ints, Samples


class Story(NamedTuple):
    """One news story.

    Parameters
    ----------
    id : int
    text : str
    topics : frozenset of str
    split : "train", "test" or None
        None if the story is used for neither training nor testing.

    Examples
    --------
    >>> Story(1, "Wheat exports rise", frozenset({"grain"}), "train").topics
    frozenset({'grain'})
    """

    id: int
    text: str
    topics: frozenset[str]
    split: Literal["train", "test"] | None


@dataclass(frozen=True, repr=False, eq=False)
class Corpus:
    """Stories as rows of term counts, with their topics.

    Attributes
    ----------
    name : str
        The split's name, such as "ApteMod".
    X_train, X_test : CSR arrays of shape (stories, terms)
        How often each term occurs in each story.
    Y_train, Y_test : Boolean arrays of shape (stories, topics)
    ids_train, ids_test : arrays of shape (stories,)
        Each row's story number; in Reuters, its NEWID.
    vocabulary : array of shape (terms,)
        The stems that occur in three or more training stories, in alphabetical order.
    topics : list of str
        The columns of Y. `from_stories` puts the commonest in training first.
    stories : tuple of Story
        The texts, where the corpus has them.

    Examples
    --------
    >>> from svmlesson.datasets import load_reuters
    >>> grain = load_reuters().with_topics(["wheat", "corn"])
    >>> grain
    ApteMod: 7,769 training and 3,019 test stories, 6,950 terms, 2 topics
    >>> grain.count("Wheat exports rise").shape
    (1, 6950)
    """

    name: str
    X_train: Samples
    X_test: Samples
    Y_train: NDArray[np.bool_]
    Y_test: NDArray[np.bool_]
    ids_train: Ints
    ids_test: Ints
    vocabulary: NDArray[np.str_]
    topics: list[str]
    stories: tuple[Story, ...] = ()

    @classmethod
    def from_stories(cls, name: str, stories: Sequence[Story]) -> "Corpus":
        """Count the terms. Only the training stories decide the vocabulary.

        Parameters
        ----------
        name : str
        stories : sequence of Story
            With three or more for training.

        Examples
        --------
        >>> splits = ["train", "train", "train", "test"]
        >>> stories = [Story(k, "Wheat exports", frozenset({"grain"}), s) for k, s in enumerate(splits)]
        >>> Corpus.from_stories("mine", stories).vocabulary.tolist()
        ['export', 'wheat']
        """
        train = [story for story in stories if story.split == "train"]
        test = [story for story in stories if story.split == "test"]
        if len(train) < 3:
            raise ValueError(
                f"A term must occur in three training stories, and there are {len(train)}. Give more."
            )
        counter = _term_counter(min_df=3)
        X_train = sparse.csr_array(counter.fit_transform(story.text for story in train)).sorted_indices()
        X_test = sparse.csr_array(counter.transform(story.text for story in test))
        sizes = Counter(topic for story in train for topic in story.topics)
        found = {topic for story in train + test for topic in story.topics}
        topics = sorted(found, key=lambda topic: (-sizes[topic], topic))
        return cls(
            name,
            X_train,
            X_test,
            Y_train=np.array([[topic in story.topics for topic in topics] for story in train]),
            Y_test=np.array([[topic in story.topics for topic in topics] for story in test]),
            ids_train=np.array([story.id for story in train]),
            ids_test=np.array([story.id for story in test]),
            vocabulary=counter.get_feature_names_out().astype(str),
            topics=topics,
            stories=tuple(stories),
        )

    def count(self, texts: str | Iterable[str]) -> Samples:
        """Term counts of new text, one row a text, made just as the corpus's own rows were.

        Parameters
        ----------
        texts : str or iterable of str

        Returns
        -------
        CSR array of shape (texts, terms)
        """
        counter = _term_counter(vocabulary=self.vocabulary)
        return sparse.csr_array(counter.transform([texts] if isinstance(texts, str) else texts))

    @property
    def shared_topics(self) -> list[str]:
        """The topics that have both a training story and a test story."""
        shared = self.Y_train.any(axis=0) & self.Y_test.any(axis=0)
        return [self.topics[k] for k in np.flatnonzero(shared)]

    def with_topics(self, topics: str | Iterable[str]) -> "Corpus":
        """The same stories, with only these columns of Y.

        Parameters
        ----------
        topics : str or iterable of str
            In the order that the columns are to have.
        """
        topics = select("topic", topics, self.topics)
        columns = [self.topics.index(topic) for topic in topics]
        return replace(self, Y_train=self.Y_train[:, columns], Y_test=self.Y_test[:, columns], topics=topics)

    def __repr__(self) -> str:
        return (
            f"{self.name}: {len(self.Y_train):,} training and {len(self.Y_test):,} test stories, "
            f"{len(self.vocabulary):,} terms, {len(self.topics)} topics"
        )


def _term_counter(**options: Any) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    from svmlesson.datasets.tokens import tokenise

    return CountVectorizer(analyzer=tokenise, **options)


def select(kind: str, wanted: str | Iterable[str] | None, known: Iterable[str]) -> list[str]:
    """Check a choice of names. None means all, and one name needs no list around it."""
    known = list(known)
    if wanted is None:
        return known
    names = [wanted] if isinstance(wanted, str) else list(dict.fromkeys(wanted))
    unknown = [name for name in names if name not in known]
    if unknown or not names:
        fault = f"There is no {kind} {unknown[0]!r}" if unknown else f"No {kind} was chosen"
        raise ValueError(f"{fault}. Choose from {known}.")
    return names
