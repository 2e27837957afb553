"""Callbacks that the tests name in configs."""

import resource
import signal

import lightning


class KilledWhileSaving(lightning.Callback):
    """Has the system kill the process in the middle of its next large file, which is the first checkpoint."""

    def on_train_start(self, trainer, module):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


class ReturnedValue:
    """A Hydra callback that shows what a sweeper would get."""

    def on_job_end(self, config, job_return, **_):
        print("returned", job_return.return_value)

    def __getattr__(self, name):
        return lambda *arguments, **options: None
