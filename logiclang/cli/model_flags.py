"""The flags that name a language model, for each command that can use one."""

import argparse

from logic_engine.llm.chat import NO_MODEL, Endpoint, named_endpoint
from logic_engine.llm.prompts import Prompts
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.settings import Settings, parse_count
from logic_engine.translation.options import MAX_ROUNDS, TRANSLATORS, Options


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "language model",
        "With no model named, nothing leaves the machine. The key comes from LOGIC_API_KEY or OPENAI_API_KEY.",
    )
    add = group.add_argument
    add("--model", metavar="NAME", help="the model's name at the endpoint (LOGIC_MODEL)")
    add("--base-url", metavar="URL", help="an OpenAI-compatible endpoint (LOGIC_BASE_URL; default: OpenAI's)")
    add("--temperature", metavar="T", help="the sampling temperature (default: 0)")
    add("--max-tokens", metavar="N", help="the most tokens in one reply (default: the endpoint's own limit)")
    add(
        "--model-timeout",
        metavar="SECONDS",
        help=f"the time limit for one request (default: {Endpoint.model_timeout:g})",
    )
    add(
        "--retries",
        metavar="N",
        help=f"how often to try again after a rate limit, a server error or a time-out (default: {Endpoint.retries})",
    )
    add("--concurrency", metavar="N", help=f"how many requests to send at once (default: {Endpoint.concurrency})")
    add(
        "--no-cache",
        dest="cache",
        action="store_const",
        const=False,
        help="ask the model again, and do not cache its replies",
    )
    add(
        "--prompts",
        metavar="DIR",
        help="a folder of your own prompts, which replace the built-in ones by name (LOGIC_PROMPTS)",
    )


def add_translator_flags(parser: argparse.ArgumentParser, default: str = "auto") -> None:
    parser.add_argument(
        "--translator",
        choices=TRANSLATORS,
        default="auto",
        help=f"builtin is the offline grammar and llm is the model; auto uses the model if one is named, "
        f"and otherwise the grammar (default: {default})",
    )
    parser.add_argument(
        "--no-assumptions",
        dest="assumptions",
        action="store_false",
        help="write no `assume` line for what the text takes for granted",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        choices=range(MAX_ROUNDS + 1),
        default=MAX_ROUNDS,
        help=f"how often the model may revise its formulas after errors or warnings (default: {MAX_ROUNDS})",
    )
    parser.add_argument(
        "--samples",
        metavar="N",
        type=count,
        default=1,
        help="translate N times, and keep the readings that differ as `alternative` lines",
    )


def count(text: str) -> int:
    """An argparse type."""
    try:
        return parse_count(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"expected {error}, found `{text}`") from None


def endpoint_for(arguments: argparse.Namespace) -> Endpoint | None:
    """`None` if no model is named."""
    return named_endpoint(vars(arguments))


def required_endpoint(arguments: argparse.Namespace, needed_by: str) -> Endpoint:
    if endpoint := endpoint_for(arguments):
        return endpoint
    raise UsageError(f"{needed_by} needs a language model, but {NO_MODEL}")


def translation_for(
    arguments: argparse.Namespace, settings: Settings, *, review: bool = False
) -> tuple[Options, Endpoint | None]:
    """From the flags of `add_translator_flags` and `add_model_flags`."""
    translator, samples = arguments.translator, arguments.samples
    needs = {"--review": review, "--translator llm": translator == "llm", "--samples": samples > 1}
    if needed_by := next((flag for flag, is_given in needs.items() if is_given), None):
        endpoint: Endpoint | None = required_endpoint(arguments, needed_by)
    else:
        endpoint = endpoint_for(arguments) if translator == "auto" else None
    prompts = prompts_for(arguments)
    return Options(translator, prompts, settings, arguments.rounds, samples, arguments.assumptions, review), endpoint


def prompts_for(arguments: argparse.Namespace) -> Prompts:
    return Prompts(arguments.prompts)
