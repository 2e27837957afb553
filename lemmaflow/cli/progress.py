"""A progress bar, where standard error is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def word_counter(shown: bool = True) -> Iterator[Callable[[int], object]]:
    """Yields a function that adds words to the count."""
    if not (shown and sys.stderr.isatty()):
        yield lambda words: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would not survive a fork
    with tqdm(unit=" words", unit_scale=True, delay=0.5) as bar:
        yield bar.update
