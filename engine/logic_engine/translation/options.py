"""The choices that decide a translation."""

from dataclasses import dataclass, field

from logic_engine.llm.prompts import Prompts
from logic_engine.runtime.settings import Settings

TRANSLATORS = ("auto", "builtin", "llm")
MAX_ROUNDS = 3
# What a worker gets beyond the solver's time limit, to start and to check the file.
GRACE_SECONDS = 30.0


@dataclass(frozen=True)
class Options:
    translator: str = "auto"
    prompts: Prompts = field(default_factory=Prompts)
    settings: Settings = field(default_factory=Settings)
    rounds: int = MAX_ROUNDS
    samples: int = 1
    # Whether translators may write `assume` lines.
    assumptions: bool = True
    # Whether the model then judges each formula, and answers each question from the English.
    review: bool = False
    # Whether the model is asked again for replies that are in the cache, which the new ones then replace.
    afresh: bool = False
    # Two stages that the published methods lack: warnings go back to the model, and it is asked of what is missing.
    heeds_warnings: bool = True
    offers_missing: bool = True
