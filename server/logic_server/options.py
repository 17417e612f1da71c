"""The settings that come from the editor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from logic_checker.diagnostics import listed
from logic_engine.llm.chat import AdvisedError, Endpoint, SetupError, named_endpoint
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.settings import Settings, load_settings, parse_seconds, parsed_values
from logic_engine.translation import options as translating

# The editor's names for the fields of `Endpoint` that it can set.
MODEL_SETTINGS = {
    "model": "model",
    "base_url": "baseUrl",
    "max_tokens": "maxTokens",
    "model_timeout": "modelTimeout",
    "concurrency": "concurrency",
}


@dataclass(frozen=True)
class EditorModel:
    """A language model that the editor chooses and asks for us. `timeout` is for one reply."""

    timeout: float


Model = Endpoint | EditorModel


@dataclass(frozen=True)
class Options:
    stated: dict[str, object] = field(default_factory=dict)

    @classmethod
    def parse(cls, data: object) -> Self:
        given = data.items() if isinstance(data, dict) else ()
        return cls({name: value for name, value in given if value not in (None, "")})

    def shows(self, name: str) -> bool:
        """Whether an on/off setting is on, as it is unless the editor sets it to false."""
        return self.stated.get(name) is not False

    def settings(self, folder: Path) -> Settings:
        return load_settings(folder, {name: self.stated.get(name) for name in ("timeout", "solve", "engine", "audit")})

    def _one_of(self, name: str, values: Sequence[str], default: str) -> str:
        if (value := self.stated.get(name, default)) not in values:
            raise UsageError(f"The setting `{name}` is {listed(values, 'or')}, not `{value}`.")
        return str(value)

    @property
    def model_source(self) -> str:
        return self._one_of("modelSource", ("endpoint", "editor", "none"), "endpoint")

    @property
    def translator(self) -> str:
        return self._one_of("translator", translating.TRANSLATORS, "auto")

    def model(self) -> Model | None:
        """The model that the settings choose, or `None`.

        Its API key comes only from the environment, since messages can be logged at either end.
        """
        flags = {name: self.stated.get(setting) for name, setting in MODEL_SETTINGS.items()}
        if self.model_source == "editor":
            stated = parsed_values({"model_timeout": parse_seconds}, flags)
            return EditorModel(stated.get("model_timeout", Endpoint.model_timeout))
        return named_endpoint(flags) if self.model_source == "endpoint" else None

    def required_model(self) -> Model:
        if model := self.model():
            return model
        if self.model_source == "none":
            raise SetupError("This needs a model, and the setting `modelSource` is `none`.", setting="model")
        message = "No model is chosen. Set `model` and `baseUrl` in the editor's settings for Logic."
        raise SetupError(message, setting="model")

    def translation(self, settings: Settings, *, review: bool) -> tuple[translating.Options, Model | None]:
        """The options for a translation, and the model that it is to use, if any."""
        translator, assumptions = self.translator, self.shows("assumptions")
        options = translating.Options(translator, settings=settings, assumptions=assumptions, review=review)
        if review or translator == "llm":
            return options, self.required_model()
        return options, None if translator == "builtin" else self.model()

    def setting_for(self, error: AdvisedError) -> str | None:
        """The editor setting that would mend `error`, to offer in place of its advice, which names flags.

        `apiKey` is no setting of ours, but a client may keep a key.
        """
        if self.model_source == "endpoint" and ("model" in self.stated or error.setting != "model"):
            return {**MODEL_SETTINGS, "api_key": "apiKey"}.get(error.setting or "")
        return "modelTimeout" if error.setting == "model_timeout" else "modelSource"
