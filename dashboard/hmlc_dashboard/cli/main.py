"""The ``hmlc`` command."""

import os
import sys
from importlib import import_module

from hmlc_core.errors import InputError

_SUBCOMMANDS = ("check", "fill", "train", "predict", "evaluate")
_BAD_INPUT = 2  # as argparse ends; `hmlc check` ends with 1 for a serious finding


def main() -> None:
    """Run the subcommand that the first argument names, or else the dashboard."""
    name = "dashboard"
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _SUBCOMMANDS:
        name, *arguments = arguments
    else:
        # Visitors are the parallelism here. Threads inside their small matrix products would only get in the way.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A label may hold letters that the output's encoding lacks, as it does on Windows when it goes to a file.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = import_module(f"hmlc_dashboard.cli.{name}").main(arguments)
        sys.stdout.flush()
        sys.exit(status)
    except InputError as error:
        print(f"hmlc: {_message(error)}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except OSError as error:
        # Python would complain again as it flushes the output at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(141)  # A reader such as `head` has seen enough.
        print(f"hmlc: {error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(0 if name == "dashboard" else 130)


def _message(error: InputError) -> str:
    """The library's advice names Python arguments, which the command does not have."""
    from hmlc_core.formats.options import UnclearInputError

    if not isinstance(error, UnclearInputError):
        return str(error)
    if error.option == "blank":
        return f"{error.cause} Add --blank unknown if they are not labelled yet, or --blank none if no label applies."
    return (
        f"{error.cause} Make that clear in the file, or settle it on the Data page of the dashboard (run hmlc), "
        "and use the .hmlc file that you can download there."
    )


if __name__ == "__main__":
    main()
