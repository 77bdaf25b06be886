import gc
import io
import sys

from keyword_filter.cli.tuning import tune_process


def main() -> None:
    tune_process()
    from keyword_filter.cli.app import run

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    status = run(sys.argv[1:])
    gc.freeze()  # Spares a last collection on the way out.
    sys.exit(status)


if __name__ == "__main__":
    main()
