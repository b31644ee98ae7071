"""A viewer's place in a lesson."""

from dataclasses import dataclass

from ising_core.formats.lessons import Lesson, Stop


@dataclass
class Tour:
    lesson: Lesson
    index: int
    arrived: bool = False  # whether the app has been set up for this stop
    asked: bool = False  # whether the answer is wanted
    answer: str = ""

    @property
    def stop(self) -> Stop:
        return self.lesson.stops[self.index]

    def obey(self, action: str) -> None:
        """Go to the "previous" or the "next" stop, or show or hide the "answer"."""
        if action == "answer":
            self.asked = not self.asked
        elif 0 <= (index := self.index + (1 if action == "next" else -1)) < len(self.lesson.stops):
            self.index, self.arrived, self.asked, self.answer = index, False, False, ""

    def banner(self) -> dict[str, object]:
        """What presenter mode shows of the stop."""
        return {
            "look": self.stop.look,
            "question": self.answer if self.asked and self.answer else self.stop.question,
            "first": self.index == 0,
            "last": self.index == len(self.lesson.stops) - 1,
        }
