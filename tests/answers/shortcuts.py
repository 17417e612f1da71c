"""The prover's shortcuts wait for large files. This takes them all in a small one too, or takes none."""

import sys
from contextlib import contextmanager
from unittest.mock import patch

from logic_checker import rules
from logic_engine.provers import choice
from logic_engine.provers.smt import booleans, encoding, foresight, prover


@contextmanager
def shortcuts(*, taken):
    least = 1 if taken else sys.maxsize
    with (
        patch.object(foresight, "MANY_GOALS", least),
        patch.object(prover, "_MANY_IDLE_PREMISES", least),
        patch.object(booleans, "MANY_BOOLEANS", least),
        patch.object(booleans, "_FEW_CASES", least),
        patch.object(rules, "MANY_GUARDS", least),
        patch.object(choice, "MANY_INSTANCES", least - 1),
        patch.object(encoding, "_MANY_DISTINCT", least),
    ):
        yield
