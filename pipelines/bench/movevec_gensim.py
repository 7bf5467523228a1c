"""Trains gensim's skip-gram on a token file with movevec's defaults, and compares movevec's vectors with it.

Prints gensim's seconds on one thread, and the share of the ten nearest neighbours of common moves that the
two sets of vectors agree on. Gensim reads the file by its own compiled code, which is its fastest way.
"""

import argparse
import time

from gensim.models import KeyedVectors, Word2Vec

COMMON_MOVES = 300
NEIGHBOURS = 10


def neighbours(vectors: KeyedVectors, move: str) -> set[str]:
    return {other for other, _ in vectors.most_similar(move, topn=NEIGHBOURS)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens")
    parser.add_argument("vectors")
    parser.add_argument("--epochs", type=int, required=True)
    options = parser.parse_args()

    start = time.perf_counter()
    theirs = Word2Vec(corpus_file=options.tokens, sg=1, workers=1, epochs=options.epochs).wv
    seconds = time.perf_counter() - start

    ours = KeyedVectors.load_word2vec_format(options.vectors)
    if set(ours.index_to_key) != set(theirs.index_to_key):
        raise SystemExit("movevec and gensim kept different moves")
    moves = theirs.index_to_key[:COMMON_MOVES]
    shared = sum(len(neighbours(ours, move) & neighbours(theirs, move)) for move in moves)
    print(f"{seconds:.3f} {shared / NEIGHBOURS / len(moves):.3f}")


if __name__ == "__main__":
    main()
