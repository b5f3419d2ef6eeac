"""python -m pwinfer plot RESULT.h5"""

import argparse
from pathlib import Path

from .figures import figures_of
from .studies import load


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m pwinfer")
    plot = parser.add_subparsers(dest="command", required=True).add_parser(
        "plot", help="Draw the figures of a result"
    )
    plot.add_argument("result", type=Path, help="an HDF5 result")
    plot.add_argument(
        "--output", type=Path, help="the folder for the figures (default: the result's)"
    )
    plot.add_argument(
        "--format",
        action="append",
        choices=["png", "pdf", "svg"],
        help="repeat for several (default: png)",
    )
    arguments = parser.parse_args()
    try:
        result = load(arguments.result)
        folder = arguments.output or arguments.result.parent
        folder.mkdir(parents=True, exist_ok=True)
        for name, figure in figures_of(result):
            for suffix in arguments.format or ["png"]:
                path = folder / f"{arguments.result.stem}-{name}.{suffix}"
                figure.savefig(path, dpi=150)
                print(path)
    except (OSError, ValueError) as error:
        parser.exit(2, f"pwinfer: {error}\n")


if __name__ == "__main__":
    main()
