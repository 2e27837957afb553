"""Runs the experiments of docs/results.md, and writes that page's tables and the README's from their metrics.json.

    python benchmarks/results.py --data DATA

It needs Linux and the development install. An experiment that has its metrics.json is not run again, and an
interrupted training resumes, so the command can simply be repeated. Timings come last, and need an idle machine.
"""

import argparse
import fnmatch
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from library import ONE_THREAD
from page.experiments import Experiment, Plan
from page.tables import write_tables

from lemmaflow.files import write_json

REPOSITORY = Path(__file__).resolve().parent.parent


def run(experiment: Experiment, work: Path) -> bool:
    """Runs an experiment unless it is done, and says whether it has succeeded."""
    folder, log_path = work / experiment.name, work / f"{Path(experiment.name).name}.log"
    if (folder / "metrics.json").exists():
        return True
    with log_path.open("w") as log:
        command = [sys.executable, *experiment.arguments]
        environment = os.environ | ONE_THREAD | {"LEMMAFLOW_CACHE": str(work)}
        process = subprocess.Popen(command, cwd=REPOSITORY, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        print(f"{experiment.name} failed. See {log_path}", flush=True)
        return False
    seconds = usage.ru_utime + usage.ru_stime
    write_json(folder / "cost.json", {"cpu_seconds": seconds, "megabytes": usage.ru_maxrss * 1024 / 1e6})
    print(f"{experiment.name}: {seconds:.0f} CPU seconds", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that docs/results.md describes")
    parser.add_argument("--work", type=Path, default=Path("outputs/results"), help="gets a folder for each experiment")
    parser.add_argument("--jobs", type=int, default=2, help="how many experiments run at once, on one thread each")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="runs just these, and writes no table; * matches any")
    arguments = parser.parse_args()
    plan = Plan(arguments.data.resolve(), arguments.work.resolve())
    plan.work.mkdir(parents=True, exist_ok=True)

    for stage, jobs in ((plan.trainings(), arguments.jobs), (plan.scorings(), arguments.jobs), (plan.timings(), 1)):
        chosen = [one for one in stage if any(fnmatch.fnmatch(one.name, name) for name in arguments.only or ["*"])]
        with ThreadPoolExecutor(jobs) as pool:
            if not all(list(pool.map(lambda experiment: run(experiment, plan.work), chosen))):
                raise SystemExit(1)
    if not arguments.only:
        for page in (REPOSITORY / "docs/results.md", REPOSITORY / "README.md"):
            write_tables(page, plan.work)


if __name__ == "__main__":
    main()
