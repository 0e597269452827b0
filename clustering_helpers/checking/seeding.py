"""Making every source of randomness repeatable, unseeded ones included."""

import os
import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from clustering_helpers.checking.swapping import swapped


@contextmanager
def seeded(seed: int) -> Iterator[Callable[[int], None]]:
    """Seed the global generators and the entropy that new ones start from. Restore them afterwards.

    Yields a function that starts them all again from another seed.
    """
    entropy = random.Random(0)
    seed_as_usual = random.Random.seed

    def start_from(seed: int) -> None:
        entropy.seed(seed)
        np.random.seed(entropy.getrandbits(32))
        random.seed(entropy.getrandbits(64))

    def seed_from_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_usual(self, entropy.getrandbits(64) if a is None else a, version)

    with ExitStack() as stack:
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        start_from(seed)
        stack.enter_context(swapped(os, urandom=entropy.randbytes))
        stack.enter_context(swapped(random.Random, seed=seed_from_entropy))
        # SystemRandom reads _urandom, and both `secrets` and NumPy's unseeded generators read SystemRandom.
        reseed = seed_from_entropy.__get__(vars(random)["_inst"])
        stack.enter_context(swapped(random, _urandom=entropy.randbytes, seed=reseed))
        yield start_from
