"""The embedded Reuters counts. Their terms of use are in data/reuters-NOTICE.txt."""

from pathlib import Path

import numpy as np
from scipy import sparse

from svmlesson.datasets.corpus import Corpus

COUNTS = Path(__file__).parent / "data" / "reuters-aptemod.npz"


def load_reuters() -> Corpus:
    """Term counts and topics of Reuters-21578, Distribution 1.0, in its ApteMod form. It needs no network.

    The corpus belongs to Reuters Ltd. and is for research purposes only. No article text is included;
    `fetch_reuters21578` has it.

    Examples
    --------
    >>> reuters = load_reuters()
    >>> reuters.Y_train.shape, reuters.Y_test.shape, reuters.topics[:3]
    ((7769, 90), (3019, 90), ['earn', 'acq', 'money-fx'])
    """
    with np.load(COUNTS) as file:
        X = sparse.csr_array(
            (file["counts"].astype(np.int64), file["terms"].astype(np.int32), file["starts"])
        )
        Y, ids, n = file["Y"], file["ids"], int(file["n_train"])
        vocabulary, topics = file["vocabulary"], file["topics"].tolist()
    return Corpus("ApteMod", X[:n], X[n:], Y[:n], Y[n:], ids[:n], ids[n:], vocabulary, topics)
