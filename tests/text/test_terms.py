import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

from svmlesson.datasets.corpus import Corpus, Story
from svmlesson.text.terms import information_gain, tfidf, tokenise


def test_tokens_are_stems_without_numbers_or_stop_words():
    assert tokenise("The U.S. RAISED interest-rates by 0.5 pct") == ["rais", "interest", "rate", "pct"]
    assert tokenise("") == []


@pytest.mark.parametrize(("log", "tf"), [(False, 3), (True, 1 + np.log(3))])
def test_tfidf_takes_idf_from_the_training_counts(log, tf):
    train, new = sparse.csr_array([[1, 1], [2, 0], [1, 0]]), sparse.csr_array([[3, 1], [0, 0]])
    weights = np.array([tf, 1 + np.log(4 / 2)])
    np.testing.assert_allclose(tfidf(new, train, log).toarray(), [weights / np.hypot(*weights), [0, 0]])
    assert new[0, 0] == 3


def test_information_gain_is_mutual_information():
    rng = np.random.default_rng(0)
    counts, Y = rng.poisson([0, 0.3, 1, 20], (50, 4)), rng.random((50, 3)) < [0, 0.2, 0.5]
    expected = [[mutual_info_score(term > 0, y) for y in Y.T] for term in counts.T]
    np.testing.assert_allclose(information_gain(sparse.csr_array(counts), Y), expected, atol=1e-12)
    one = information_gain(sparse.csr_array(counts), 2 * Y[:, 2] - 1)
    np.testing.assert_allclose(one, np.array(expected)[:, 2], atol=1e-12)


def test_only_training_stories_decide_the_vocabulary():
    train = [Story(k, "oats barley" if k else "oats", frozenset({"oat"}), "train") for k in range(3)]
    test = [Story(k, "barley oats oats", frozenset({"barley"}), "test") for k in range(3, 6)]
    corpus = Corpus.from_stories("mine", train + test)
    assert corpus.vocabulary.tolist() == ["oat"] and corpus.X_test.toarray().tolist() == [[2]] * 3
    assert (corpus.topics, corpus.shared_topics) == (["oat", "barley"], [])
    assert corpus.with_topics("barley").Y_test.tolist() == [[True]] * 3
    with pytest.raises(ValueError, match=r"no topic 'rye'\. Choose from"):
        corpus.with_topics(["rye"])
