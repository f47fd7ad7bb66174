"""Rebuild the embedded Reuters counts from NLTK's `reuters` corpus. Run it after changing the tokeniser.

    python scripts/rebuild_reuters.py SOURCE

SOURCE is the corpus's folder (the one with cats.txt), or a zip or tar archive of that folder.
"""

import argparse
import html
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from svmlesson.datasets.corpus import Corpus, Story
from svmlesson.datasets.reuters import COUNTS


def read_stories(folder: Path) -> list[Story]:
    """Each line of cats.txt names a story's file, then its topics."""
    index = next(folder.rglob("cats.txt"), None)
    if index is None:
        raise SystemExit("The source has no cats.txt. Give NLTK's `reuters` corpus.")
    stories = []
    for line in index.read_text(encoding="latin-1").splitlines():
        file, *topics = line.split()
        part, number = file.split("/")
        text = html.unescape((index.parent / file).read_text(encoding="latin-1"))
        stories.append(Story(int(number), text, frozenset(topics), "test" if part == "test" else "train"))
    return sorted(stories, key=lambda story: story.id)


def save(corpus: Corpus, path: Path) -> None:
    """Write what `load_reuters` reads. Each row's terms are in alphabetical order, so no text survives."""
    X = sparse.vstack([corpus.X_train, corpus.X_test], format="csr")
    np.savez_compressed(
        path,
        counts=X.data.astype(np.min_scalar_type(X.data.max())),
        terms=X.indices.astype(np.min_scalar_type(X.shape[1])),
        starts=X.indptr,
        Y=np.vstack([corpus.Y_train, corpus.Y_test]),
        ids=np.concatenate([corpus.ids_train, corpus.ids_test]),
        n_train=len(corpus.Y_train),
        vocabulary=corpus.vocabulary,
        topics=corpus.topics,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--out", type=Path, default=COUNTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.source
        if folder.is_file():
            options: dict[str, Any] = {} if folder.suffix == ".zip" else {"filter": "data"}
            shutil.unpack_archive(folder, folder := Path(scratch), **options)
        corpus = Corpus.from_stories("ApteMod", read_stories(folder))
    save(corpus, arguments.out)
    print(f"{corpus}. Written to {arguments.out}.")


if __name__ == "__main__":
    main()
