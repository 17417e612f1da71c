"""What an audit and a diff cost beside a check, and how that grows with a rule set. All are whole commands."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.policy import policy
from benchmarks.timing import BIN, Ratio, cost_of, cost_of_check

_NAMES = "const weight, fee: Int\nquery due: value fee\n"


def overriding_bands(number: int) -> str:
    """Price bands with only a lower bound, each of which overrides the one before it."""
    rules = (f"rule b{n} overrides b{n - 1}: weight >= {10 * n} -> fee = {n}\n" for n in range(1, number))
    return f"{_NAMES}rule b0: fee = 0\n{''.join(rules)}"


def separate_bands(number: int) -> str:
    """Price bands that do not overlap, so that any two of them might conflict, for all that their labels say."""
    rules = (f"rule b{n}: weight >= {10 * n} and weight < {10 * n + 10} -> fee = {n}\n" for n in range(number))
    return f"{_NAMES}fact weight >= 0 and weight < {10 * number}\n{''.join(rules)}"


def nested_groups(users: int, groups: int) -> str:
    """Access to folders, where each group lies within another, and a ban beats a grant."""
    people, teams = [f"u{n}" for n in range(users)], [f"g{n}" for n in range(groups)]
    lines = [
        "semantics closed\nsort Who\nsort Folder = {wiki, ledger, payroll}",
        f"const {', '.join(people + teams)}: Who",
        "pred In(Who, Who)\npred Within(Who, Who)",
        "pred Granted(Who, Folder)\npred Banned(Who, Folder)\npred May(Who, Folder)",
        *(f"fact In({user}, {teams[n % groups]})" for n, user in enumerate(people)),
        *(f"fact In({team}, {teams[n // 2]})" for n, team in enumerate(teams[1:])),
        "fact Granted(g0, wiki) and Granted(g1, ledger) and Banned(g3, ledger)",
        "rule direct: forall a, b. In(a, b) -> Within(a, b)",
        "rule nested: forall a, b, c. In(a, b) and Within(b, c) -> Within(a, c)",
        "rule allow: forall u, g, f. Within(u, g) and Granted(g, f) -> May(u, f)",
        "rule deny overrides allow: forall u, g, f. Within(u, g) and Banned(g, f) -> not May(u, f)",
    ]
    return "\n".join([*lines, ""])


def measure() -> Iterator[Ratio]:
    sound = policy()
    # Each finding costs a search for its smallest case.
    faulty = sound.replace("overrides plus_excess", "overrides usual_excess").replace("overrides theft_cap", "")
    texts = {
        "a policy of 40 rules": sound,
        "the same with two `overrides` wrong": faulty,
        "23 nested users and groups": nested_groups(15, 8),
    }
    for name, text in texts.items():
        yield Ratio(f"Auditing {name} / checking it", _check(text, "--audit"), _check(text), 20)
    for name, bands in (("overriding", overriding_bands), ("separate", separate_bands)):
        yield Ratio(f"Auditing 200 {name} bands / 20", _check(bands(200), "--audit"), _check(bands(20), "--audit"), 15)
        yield Ratio(f"A diff of 200 {name} bands / of 20", _diff(bands, 200), _diff(bands, 20), 15)


def _check(text: str, *flags: str) -> float:
    with TemporaryDirectory() as temporary:
        file = Path(temporary, "rules.logic")
        file.write_text(text)
        return cost_of_check(Path(temporary, "cache"), file, *flags).processor_seconds


def _diff(bands: Callable[[int], str], number: int) -> float:
    """The last band is moved, which changes the guard of each band that it overrides."""
    old, bound = bands(number), 10 * (number - 1)
    with TemporaryDirectory() as temporary:
        files = Path(temporary, "old.logic"), Path(temporary, "new.logic")
        files[0].write_text(old)
        files[1].write_text(old.replace(f">= {bound} ", f">= {bound + 5} "))
        return cost_of(BIN / "logic", "diff", *files, ok=(1,), env={"LOGIC_CACHE": "false"}).processor_seconds
