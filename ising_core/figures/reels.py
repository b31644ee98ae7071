"""A reel: numbered frames, each made when it is first wanted."""

from collections.abc import Callable, Sequence

from ising_core.figures.frames import Frame
from ising_core.inputs import Progress


class Reel:
    """Frames 0 to ``count`` − 1 of one graph, from a function of the step. It opens at ``opening``."""

    def __init__(
        self, draw: Callable[[int], Frame], count: int, *, opening: int = 0, speed: float = 2
    ) -> None:
        self.draw = draw
        self.first = 0
        self.last: int | None = count - 1  # None if it never ends
        self.opening = opening
        self.speed = speed  # steps a second
        self.window = 120  # how many steps either way are cheap to revisit

    @staticmethod
    def of(frames: Sequence[Frame], *, opening: int = 0, speed: float = 2) -> "Reel":
        """A reel of frames that are already made."""
        return Reel(frames.__getitem__, len(frames), opening=opening, speed=speed)

    def frame(self, step: int, progress: Progress = None) -> Frame:
        """One step's frame."""
        return self.draw(step)
