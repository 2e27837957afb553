"""`python -m lemmaflow` in a process of its own, forked from one that has imported the training stack.

Those imports take longer than most of the tests' training runs.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys

DEADLINE = 600
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["lemmaflow.training.runs.jobs"])


def _run(arguments, folder, environment, out, err):
    signal.alarm(DEADLINE)  # which ends a process that hangs, and with it any wait for its output
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(out.fileno(), 1)
    os.dup2(err.fileno(), 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    multiprocessing.set_start_method(None, force=True)  # as in a new process
    sys.argv = ["lemmaflow", *arguments]
    runpy.run_module("lemmaflow", run_name="__main__", alter_sys=True)


class Forked:
    """As much of `subprocess.Popen` as the tests use. Standard output must fit a pipe."""

    def __init__(self, arguments, cwd=None):
        self.args = list(map(str, arguments))
        (out, their_out), (err, their_err) = (_CONTEXT.Pipe(duplex=False) for _ in range(2))
        settings = self.args, cwd or os.getcwd(), dict(os.environ), their_out, their_err
        self._process = _CONTEXT.Process(target=_run, args=settings)
        with out, err, their_out, their_err:
            self._process.start()
            self.stdout, self.stderr = (open(os.dup(pipe.fileno()), encoding="utf-8") for pipe in (out, err))

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self._process.pid, number)

    def communicate(self):
        with self.stdout, self.stderr:
            err, out = self.stderr.read(), self.stdout.read()
        self._process.join()
        assert self.returncode != -signal.SIGALRM, f"{self.args} did not end within {DEADLINE} seconds"
        return out, err


def run_forked(*arguments, cwd=None):
    process = Forked(arguments, cwd)
    out, err = process.communicate()
    assert "Traceback" not in err, err
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)
