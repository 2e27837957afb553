"""However a command with workers is stopped, it ends within seconds and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import COMMAND, STORED, fail, write

MODEL = STORED / "1/ranker.lemmaflow"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it finds the workers in /proc")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return write(tmp_path_factory.mktemp("workers") / "in.tsv", "the\ncats\n\n" * 1_000_000)


def wait_until(is_time):
    deadline = time.monotonic() + 60
    while not is_time():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_asleep(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "S"


def start(*arguments, **options):
    """Gives the command, in a process group of its own, and its workers."""

    def usual_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    command = [*COMMAND, "lemmatize", MODEL, *arguments, "--threads", "2"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, process_group=0, preexec_fn=usual_signals, **options)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    wait_until(lambda: len(children.read_text().split()) == 2)
    return process, [int(pid) for pid in children.read_text().split()]


def interrupt_twice(process, workers):
    for pause in (0.002, 0):
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(pause)


STOPS = {
    "ctrl-c twice": (interrupt_twice, 130, "Interrupted."),
    "sigterm to the group": (lambda process, _: os.killpg(process.pid, signal.SIGTERM), 143, "Terminated."),
    "a closed terminal": (lambda process, _: os.killpg(process.pid, signal.SIGHUP), 129, "Terminated."),
    "a killed worker": (
        lambda _, workers: os.kill(workers[0], signal.SIGKILL),
        1,
        "error: A worker process was killed",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("how", STOPS)
def test_stopped_while_results_are_written(tmp_path, corpus, how):
    stop, code, message = STOPS[how]
    output = write(tmp_path / "out.jsonl", "old")
    process, workers = start(corpus, "-o", output)
    wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob(".*.partial")))
    process.send_signal(signal.SIGSTOP)  # a result is larger than a pipe, so the workers now stall halfway through one
    wait_until(lambda: all(map(is_asleep, workers)))
    stop(process, workers)
    process.send_signal(signal.SIGCONT)
    said = process.communicate(timeout=20)[1].decode()
    assert process.returncode == code
    assert said.startswith(message)
    assert said.count("\n") == 1
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "old"
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)


@pytest.mark.slow
def test_a_worker_that_never_answers_does_not_hide_a_dead_one(tmp_path, corpus):
    process, workers = start(corpus, "-o", tmp_path / "out.tsv")
    wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob(".*.partial")))
    process.send_signal(signal.SIGSTOP)
    wait_until(lambda: all(map(is_asleep, workers)))
    os.kill(workers[0], signal.SIGKILL)
    os.kill(workers[1], signal.SIGSTOP)
    process.send_signal(signal.SIGCONT)
    assert b"was killed" in process.communicate(timeout=20)[1]


@pytest.mark.slow
def test_terminated_while_nobody_reads_the_output(corpus):
    process, workers = start(corpus, stdout=subprocess.PIPE)
    process.stdout.readline()
    wait_until(lambda: all(map(is_asleep, [process.pid, *workers])))
    process.terminate()
    assert process.wait(20) == 143
    process.communicate()


def test_an_error_in_a_worker_does_not_reach_the_next_file(tmp_path):
    (folder := tmp_path / "in").mkdir()
    write(folder / "a.tsv", "cats\n\n" * 6000 + "\tx\n" + "cats\n\n" * 30_000)
    write(folder / "b.tsv", "dogs\n\n" * 30_000)
    assert "Skipped 1 of 2" in fail("lemmatize", MODEL, folder, "-o", tmp_path / "out", "--threads", "2")
    assert (tmp_path / "out/b.tsv").read_text() == "dogs\tdog\n\n" * 30_000
