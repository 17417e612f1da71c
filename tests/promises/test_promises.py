"""The two promises: programs written against the release keep working, and what users stored with it opens.

`stored/` holds users' files, and rows that the release wrote. `recorded/` holds what the releases showed on them.
Each recorded fact must still be observed; further facts are welcome. Edit neither folder to make a test pass: a wrong
result that was put right goes in `CORRECTED`. To record more, run `record.py` with the Python of the release.
"""

import shutil
from pathlib import Path

import pytest

from promises.observing import OBSERVERS

HERE = Path(__file__).parent
# From what the release said, to what is right.
CORRECTED = {
    # The premise that is untranslated might settle it.
    "english.logic open: unknown": "english.logic open: undecided",
}


@pytest.mark.parametrize("observer", OBSERVERS, ids=lambda observer: observer.__name__)
def test_all_that_the_release_showed_still_holds(observer, tmp_path, monkeypatch):
    recorded = (HERE / "recorded" / f"{observer.__name__}.txt").read_text("utf-8").splitlines()
    monkeypatch.chdir(shutil.copytree(HERE / "stored", tmp_path / "stored"))
    observed = set(observer())
    lost = [fact for fact in recorded if CORRECTED.get(fact, fact) not in observed]
    assert recorded
    assert not lost, "\n".join(["Lost:", *lost, "", "New:", *sorted(observed.difference(recorded))[:60]])
