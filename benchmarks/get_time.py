"""What `get` costs on one core and on two (on Linux), and what it costs in another checkout.

    python benchmarks/get_time.py UD_French-Sequoia UD_German-GSD --data DATA --peer CHECKOUT

The peer runs at the same time as this checkout, on the other core, so that both meet the same machine. Its
dependencies must be installed too.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from library import Cost, cost_of
from reporting import parser_for, report

REPOSITORY = Path(__file__).resolve().parent.parent


def cost_of_get(checkout: Path, treebank: str, data: Path, cores: int) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        variables = [f"PYTHONPATH={checkout}", f"LEMMAFLOW_DATA={data}", f"LEMMAFLOW_CACHE={cache}"]
        command = [sys.executable, "-P", "-m", "lemmaflow", "get", treebank]
        return cost_of(["env", *variables, f"OMP_NUM_THREADS={cores}", *command, f"trainer.threads={cores}"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("treebanks", nargs="+")
    parser.add_argument("--data", type=os.path.abspath, required=True, help="a folder with the treebanks, in ud/")
    parser.add_argument("--peer", type=os.path.abspath, help="a checkout of another release")
    arguments = parser.parse_args()
    checkouts = {"one core": REPOSITORY} | ({"peer": arguments.peer} if arguments.peer else {})
    figures = {}
    for treebank in arguments.treebanks:
        with ThreadPoolExecutor() as pool:
            runs = {name: pool.submit(cost_of_get, one, treebank, arguments.data, 1) for name, one in checkouts.items()}
        figures[treebank] = {name: vars(run.result()) for name, run in runs.items()}
        figures[treebank]["two cores"] = vars(cost_of_get(REPOSITORY, treebank, arguments.data, 2))
    report(figures, arguments.metrics)


if __name__ == "__main__":
    main()
