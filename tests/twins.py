"""Slow, obvious versions of what more than one test file needs."""

import math

import numpy as np

from adika.align.posteriors import MAX_JUMP


def parse_arpa(lines):
    """{n-gram: (log10 probability, log10 back-off)}"""
    rows = (line.split("\t") for line in lines)
    return {tuple(row[1].split(" ")): (float(row[0]), float(row[2]) if row[2:] else 0) for row in rows if row[1:]}


def log_probability(arpa, history, word):
    """The natural logarithm of p(word | history), by backing off."""
    history = tuple(token if (token,) in arpa else "<unk>" for token in history)
    word = word if (word,) in arpa else "<unk>"
    if (*history, word) in arpa:
        return arpa[*history, word][0] * math.log(10)
    return arpa.get(history, (0, 0))[1] * math.log(10) + log_probability(arpa, history[1:], word)


def run_probability(arpa, words, start=0):
    return sum(log_probability(arpa, words[:place], words[place]) for place in range(start, len(words)))


def model1_prior(alignment, width, jumps, null):
    return (width + 1.0) ** -len(alignment)


def hmm_prior(alignment, width, jumps, null):
    def weight(jump):
        return jumps[np.clip(jump, -MAX_JUMP, MAX_JUMP) + MAX_JUMP]

    probability, last = 1, -1
    for i in alignment:
        if i == width:
            probability *= null
        else:
            probability *= (1 - null) * weight(i - last) / sum(weight(other - last) for other in range(width))
            last = i
    return probability
