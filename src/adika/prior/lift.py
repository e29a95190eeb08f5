"""The prior as the aligner takes it: how many times likelier than chance it is that two words translate each other."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from adika.prior.ranker import fit
from adika.prior.signals import Pairs, Signals
from adika.support.jit import Array
from adika.support.threads import ordered_map, spans

_RIVALS = 30
_MOST = 1e4


class Weighing(NamedTuple):
    weights: Array  # empty where only like spelling counts
    level: float  # the log mean lift of pairs drawn by chance


UNWEIGHED = Weighing(np.empty(0), 0.0)


def weigh(signals: Signals, hidden: Pairs) -> Weighing:
    """Weights that tell each hidden word's translation from rivals drawn by chance."""
    if not len(hidden.source):
        return UNWEIGHED
    seen = signals.target.seen
    rivals = np.random.default_rng(0).choice(len(seen), (len(hidden.source), _RIVALS), p=seen / seen.sum())
    candidates = np.column_stack([hidden.target, rivals])
    features = signals.features(np.repeat(hidden.source, _RIVALS + 1), candidates.ravel())
    features = features.reshape(*candidates.shape, -1)
    truth = np.zeros(candidates.shape)
    truth[:, 0] = hidden.weight
    weights = fit(features, np.zeros(candidates.shape), truth, np.eye(features.shape[2])[0])
    logs = features[:, 1:] @ weights
    # A rival that happens to be a true translation would swamp the mean.
    return Weighing(weights, logsumexp(np.minimum(logs, np.quantile(logs, 0.999))) - np.log(logs.size))


def lifts(signals: Signals, weighing: Weighing, sources: Array, targets: Array, threads: int) -> Array:
    """The lift of each pair of words."""
    weights, level = weighing

    def chunk(span: tuple[int, int]) -> Array:
        features = signals.features(sources[slice(*span)], targets[slice(*span)])
        logs = features @ weights - level if len(weights) else features[:, 0]
        return np.exp(np.clip(logs, -np.log(_MOST), np.log(_MOST)), dtype=np.float32)

    return np.concatenate([np.empty(0, np.float32), *ordered_map(chunk, spans(len(sources), 100_000), threads)])
