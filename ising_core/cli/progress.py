"""The commands' progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], object]]:
    """A ``progress`` callback that draws on a terminal's standard error, once the work has taken a second."""
    from tqdm import tqdm

    form = "{desc} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(desc=label, total=1000, bar_format=form, delay=1, leave=False, disable=None) as bar:
        yield lambda share: bar.update(round(1000 * share) - bar.n)
