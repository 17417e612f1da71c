"""The entry to `logic-check`. It starts a worker before it loads anything else, so that the two load side by side."""

from logic_engine.runtime.worker import spare_process


def _run() -> int:
    import argparse

    from logiclang.cli.check_command import configure, run

    parser = argparse.ArgumentParser(
        prog="logic-check", description="Find errors, and test each answer against its `expect` line."
    )
    configure(parser)
    return run(parser.parse_args())


def main() -> None:
    with spare_process(preload="logic_engine.analysis.job"):
        from logiclang.cli.entry import run_command

        run_command("logic-check", _run)
