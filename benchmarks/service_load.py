"""The service under wrk, beside the same calls in one process.

Each request has the next sentences of a treebank. Both sides have seen all of them once before they are timed.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from lemmaflow import Lemmatizer
from lemmaflow.corpus.reading import read_labelled
from lemmaflow.formats.input_file import ReadOptions

CONNECTIONS, SECONDS_IN_PROCESS, MEMORY_READINGS = 32, 10, 6
SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
"""


def calls_in_a_second(lemmatizer: Lemmatizer, calls: list[list[str]]) -> tuple[float, float]:
    """Gives the rate by the clock, and by the CPU's time, which other programs disturb less."""
    started, cpu_started, count = time.perf_counter(), time.process_time(), 0
    for texts in itertools.cycle(calls):
        lemmatizer.lemmatize_documents(texts)
        count += 1
        if (seconds := time.perf_counter() - started) > SECONDS_IN_PROCESS:
            break
    return count / seconds, count / (time.process_time() - cpu_started)


def megabytes(process: int) -> int:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmRSS:")[2].split()[0]) // 1000


def cpu_seconds(process: int) -> float:
    return sum(map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13])) / 100


def served_lemmas(url: str, texts: list[str]) -> object:
    request = urllib.request.Request(url, json.dumps({"texts": texts}).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)["lemmas"]


def load(url: str, process: int, calls: list[list[str]], seconds: int) -> tuple[str, list[int]]:
    """Gives wrk's report, and the service's memory along the way."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script.lua").write_text(SCRIPT)
        Path(folder, "bodies").write_text("".join(json.dumps({"texts": texts}) + "\n" for texts in calls))
        command = f"wrk -t 1 -c {CONNECTIONS} -d {seconds} --timeout 10 --latency -s script.lua {url} -- bodies".split()
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as wrk:
            memory = []
            for _ in range(MEMORY_READINGS):
                time.sleep(seconds / MEMORY_READINGS)
                memory.append(megabytes(process))
            return wrk.communicate()[0], memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--texts", type=int, default=1, help="in each request")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    texts = [record.shown.text for record in read_labelled(arguments.treebank, ReadOptions())]
    calls = [texts[start : start + arguments.texts] for start in range(0, len(texts), arguments.texts)]
    lemmatizer = Lemmatizer.load(arguments.model, threads=1)
    command = [sys.executable, "-m", "lemmaflow", "serve", arguments.model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as service:
        try:
            assert service.stderr
            url = f"{service.stderr.readline().split()[-1]}/lemmatize"
            differing = sum(served_lemmas(url, call) != lemmatizer.lemmatize_documents(call) for call in calls)
            rate, rate_by_cpu = calls_in_a_second(lemmatizer, calls)
            cpu_started = cpu_seconds(service.pid)
            report, memory = load(url, service.pid, calls, arguments.seconds)
            cpu = cpu_seconds(service.pid) - cpu_started
        finally:
            service.terminate()
    requests = int(re.findall(r"(\d+) requests in", report)[0])
    print(report, f"{differing} of {len(calls)} answers differ from the API's", f"memory in MB: {memory}", sep="\n")
    print(f"one process: {rate:.0f} calls a second; the service has {requests / arguments.seconds / rate:.2f} of that")
    print(f"by CPU time: {rate_by_cpu:.0f} calls a second; the service has {requests / cpu / rate_by_cpu:.2f} of that")


if __name__ == "__main__":
    main()
