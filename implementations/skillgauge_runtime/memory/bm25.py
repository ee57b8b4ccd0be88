"""BM25 ranking.

Scores are fixed-point integers, so equal scores tie exactly whatever the order of addition. The
commonest terms, which would be slow to walk for each query, are scored beforehand: one big integer
holds a term's score for every document, 64 bits each, and one addition adds them all.
"""

import heapq
import math
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import partial

K1 = 1.2
B = 0.75

_ONE = 1 << 40  # Leaves 24 bits for the whole part; a term adds less than 50.
_SCORE_BYTES = 8
_COMMON_OCCURRENCES = 256
_PACKED_BYTES = 16 << 20
_BLOCK = 64


class Index:
    """Documents are numbered from 0. A hidden one counts in the statistics but is never ranked."""

    def __init__(self, documents: Iterable[list[bytes]], hidden: Collection[int]) -> None:
        # For each term, a document's number once for each occurrence.
        occurrences: defaultdict[bytes, array[int]] = defaultdict(partial(array, "I"))
        lengths = []
        for number, terms in enumerate(documents):
            lengths.append(len(terms))
            for term in terms:
                occurrences[term].append(number)
        self._occurrences = occurrences
        self._size = len(lengths)
        average = sum(lengths) / self._size if occurrences else 1
        self._norms = [K1 * (1 - B + B * length / average) for length in lengths]
        for number in hidden:
            self._norms[number] = math.inf
        common = [term for term, numbers in occurrences.items() if len(numbers) > _COMMON_OCCURRENCES]
        common.sort(key=lambda term: -len(occurrences[term]))
        room = _PACKED_BYTES // (_SCORE_BYTES * self._size or 1)
        self._packed = {term: self._pack(term) for term in common[:room]}

    def rank(self, query: list[bytes], k: int) -> list[tuple[int, float]]:
        """The best `k` documents with their scores. Ties go to the lower number."""
        terms = Counter(query)
        packed = sum(self._packed[term] * times for term, times in terms.items() if term in self._packed)
        scores = self._unpack(packed)
        for term, times in terms.items():
            if term in self._occurrences and term not in self._packed:
                self._add(term, times, scores)
        return [(number, scores[number] / _ONE) for number in _best(scores, k) if scores[number]]

    def _add(self, term: bytes, times: int, scores: "array[int]") -> None:
        frequencies = Counter(self._occurrences[term])
        idf = math.log1p((self._size - len(frequencies) + 0.5) / (len(frequencies) + 0.5))
        weight, norms = idf * (K1 + 1) * _ONE, self._norms
        for number, frequency in frequencies.items():
            scores[number] += times * int(weight * frequency / (frequency + norms[number]))

    def _pack(self, term: bytes) -> int:
        scores = self._unpack(0)
        self._add(term, 1, scores)
        return int.from_bytes(scores, sys.byteorder)

    def _unpack(self, packed: int) -> "array[int]":
        return array("Q", packed.to_bytes(_SCORE_BYTES * self._size, sys.byteorder))


def _best(scores: "array[int]", k: int) -> list[int]:
    # The best k lie in the k blocks with the highest peaks, and `max` finds a peak at C speed.
    starts = range(0, len(scores), _BLOCK)
    blocks = sorted(heapq.nlargest(k, starts, key=lambda start: max(scores[start : start + _BLOCK])))
    numbers = [number for start in blocks for number in range(start, min(start + _BLOCK, len(scores)))]
    return heapq.nlargest(k, numbers, key=scores.__getitem__)
