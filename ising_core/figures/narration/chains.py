"""The chains, a move at a time, from the logs of their sweeps."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ising_core.figures.frames import TITLES, Mark, Panel
from ising_core.figures.narration.beats import (
    Beat,
    Program,
    Toss,
    Worlds,
    clusters_panel,
    lit,
    odd_mark,
    odd_note,
)
from ising_core.figures.narration.reductions import narrate_reductions
from ising_core.inputs import Progress, counted
from ising_core.sampling.chain import Chain
from ising_core.sampling.methods import METHODS
from ising_core.sampling.moves import Move
from ising_core.worlds import State, odd_nodes

FEWEST_BEATS, MOST_BEATS = 40, 3000
MOST_SWEEPS, MOST_MOVES = 2000, 10**6  # in search of something to show
REFUSALS_SHOWN = 3  # Jerrum–Sinclair refuses nearly everything, so only its first few moves are all told

PROGRAMS = {
    "wolff": (
        "start a cluster at a random node",
        "for each satisfied edge out of the cluster:",
        "    its far end joins with probability p",
        "flip the cluster, unless the ghost has joined",
    ),
    "heat-bath": (
        "for each node in turn:",
        "    h = the pull of its neighbours and its field",
        "    set it up with probability 1 / (1 + exp(−2h))",
    ),
    "metropolis": (
        "pick a node at random",
        "r = the weight with it flipped / the weight now",
        "flip it with probability min(1, r)",
    ),
    "single-bond": (
        "for each edge, draw a uniform u:",
        "    if u < λ, open it",
        "    if u ≥ p, close it",
        "    else open it if its ends are joined without it",
    ),
    "worm": (
        "if closed, put head and tail on a random node",
        "pick a random edge from the head i to a node j",
        "with probability min(1, λ^±1 · deg i / deg j):",
        "    toggle the edge, and move the head to j",
    ),
    "jerrum-sinclair": (
        "pick an edge at random",
        "r = λ^±1 · μ^(change in odd nodes), μ = 1/(n+1)",
        "with probability min(1, r):",
        "    toggle the edge",
    ),
}
_ACCEPTED = ("refused", "accepted")


def narrate_chain(chain: Chain, progress: Progress = None) -> Iterator[Beat]:
    """The chain's next sweep, or as many as it takes for something to happen."""
    sweep = chain.record(MOST_MOVES, progress)
    if sweep.reductions:
        yield from narrate_reductions(chain.model, sweep.reductions)
        return
    replay, beats = Replay(chain.method, sweep.before), 0
    drawn = "" if replay.world == "spins" else ", drawn from the starting spins"
    yield replay.beat(None, f"Start from the {replay.world}{drawn}.")
    for count in range(1, MOST_SWEEPS + 1):
        for beat in islice(filter(None, map(replay.make, sweep.moves)), MOST_BEATS - beats):
            beats += 1
            yield beat
        if beats == MOST_BEATS or not sweep.complete:
            yield replay.beat(None, "The sweep goes on, but only its first moves are shown.")
            return
        if (beats >= FEWEST_BEATS or not sweep.moves) or replay.moves > MOST_MOVES or count == MOST_SWEEPS:
            break
        sweep = chain.record(MOST_MOVES, progress)
    slow = " This chain seldom moves on a graph this large: try a smaller one." * (replay.refusals > 10**5)
    yield replay.beat(None, f"That ends {counted(count, 'sweep')}, of {counted(replay.moves, 'move')}.{slow}")


class Replay:
    """Applies logged moves to the state that they were made on."""

    def __init__(self, method: str, state: State) -> None:
        self.model, self.method, self.world = state.model, method, METHODS[method].world
        self.program = Program(METHODS[method].title, PROGRAMS[method])
        self.state = getattr(state, self.world).copy()
        self.moves = self.refusals = 0
        self.cluster: list[int] = []  # Wolff's, and the edges that it grew along
        self.grown: list[int] = []
        self.head = self.tail = -1  # the worm's

    def make(self, move: Move) -> Beat | None:
        """Make a move, and tell it unless it is one more refusal of many."""
        self.moves += 1
        return getattr(self, f"_{move.kind}")(move)

    def beat(self, line: int | None, caption: str, *marks: Mark, toss: Toss | None = None) -> Beat:
        state, title = self.state.copy(), TITLES[self.world]
        if self.world == "spins":
            grown = np.isin(np.arange(len(self.model.edges)), self.grown) if self.method == "wolff" else None
            note = (
                f"ringed: a cluster of {len(self.cluster):,}" if self.cluster else f"{(state > 0).sum():,} up"
            )
            panel = Panel(
                title,
                note,
                spins=state,
                bonds=grown,
                subgraph=grown,
                marks=[Mark("good", list(self.cluster)), *marks],
            )
        elif self.world == "bonds":
            panel = clusters_panel(self.model, state, *marks)
        else:
            odd, ends = odd_nodes(self.model, state), {"head": self.head, "tail": self.tail}
            hidden = [f"the {name} is on the ghost" for name, node in ends.items() if node == self.model.n]
            panel = Panel(
                "Subgraph",
                " · ".join([odd_note(odd), *hidden]),
                subgraph=state,
                marks=[*marks, odd_mark(odd), *self._ends()],
            )
        tally = f"Moves: {self.moves:,}. A sweep is {METHODS[self.method].sweep}."
        return Beat(self.program, line, panel, caption, Worlds(**{self.world: state}), tally, toss)

    def _ends(self) -> list[Mark]:
        if self.head < 0:
            return []
        if self.head == self.tail:
            return [Mark("focus", [self.head], texts=["head and tail"])]
        return [Mark("info", [self.tail], texts=["tail"]), Mark("focus", [self.head], texts=["head"])]

    def _name(self, node: int) -> str:
        return "the ghost" if node == self.model.n else f"node {self.model.node_name(node)}"

    def _seed(self, move: Move) -> Beat:
        self.cluster = [move.node]
        return self.beat(
            0,
            f"A new cluster starts at {self._name(move.node)}, picked at random.",
            Mark("focus", [move.node]),
        )

    def _grow(self, move: Move) -> Beat:
        if move.result:
            self.cluster.append(move.other)
            self.grown.append(move.edge)
        fate = "joins the cluster" if move.result else "stays out, for now"
        edge, node = self.model.edge_name(move.edge), self._name(move.other)
        caption = f"Edge {edge} is satisfied, so it gets a coin, and {node} {fate}."
        return self.beat(2, caption, *lit(move.edge, move.result), toss=Toss(move.chance, move.result, "p"))

    def _cluster(self, move: Move) -> Beat:
        caption = "The ghost has joined, and it is always up, so the cluster stays as it is."
        if move.result:
            self.state[self.cluster] *= -1
            caption = (
                f"No edge is left to try, so the cluster of {counted(len(self.cluster), 'node')} flips whole."
            )
        beat = self.beat(3, caption)
        self.cluster, self.grown = [], []
        return beat

    def _turn(self, node: int, turns: bool) -> tuple[Mark, str]:
        """A locked group moves as one."""
        root = self.model.locked_groups.root
        group = np.flatnonzero(root[:-1] == root[node])
        self.state[group] *= -1 if turns else 1
        locked = f", with the {len(group) - 1:,} locked to it," * (len(group) > 1)
        return Mark("focus", group), f"Node {self.model.node_name(node)}{locked}"

    def _set(self, move: Move) -> Beat:
        turns = bool(self.state[move.node] > 0) != move.result
        (mark, name), toss = (
            self._turn(move.node, turns),
            Toss(move.chance, move.result, words=("down", "up")),
        )
        fate = f"{'turns' if turns else 'stays'} {toss.words[move.result]}"
        return self.beat(2, f"{name} is drawn anew given its neighbours, and {fate}.", mark, toss=toss)

    def _flip(self, move: Move) -> Beat:
        mark, name = self._turn(move.node, move.result)
        why = (
            "would lose weight by a flip, so a coin decides, and it"
            if move.chance < 1
            else "loses no weight by a flip, so it"
        )
        toss = Toss(move.chance, move.result, words=_ACCEPTED)
        return self.beat(2, f"{name} {why} {'flips' if move.result else 'stays'}.", mark, toss=toss)

    def _coin(self, move: Move) -> Beat:
        why = "u is below λ, so it opens" if move.result else "u is not below p, so it closes"
        return self._bond(
            move, 2 - move.result, f"{why} whatever the other edges do", "u < λ" if move.result else "u ≥ p"
        )

    def _search(self, move: Move) -> Beat:
        why = "are joined without it, so it opens" if move.result else "are apart without it, so it closes"
        return self._bond(move, 3, f"u is between λ and p, and its ends {why}", "λ ≤ u < p")

    def _bond(self, move: Move, line: int, why: str, event: str) -> Beat:
        self.state[move.edge] = move.result
        toss = Toss(move.chance, move.result, f"of {event}", words=("closed", "open"))
        return self.beat(
            line, f"Edge {self.model.edge_name(move.edge)}: {why}.", *lit(move.edge, move.result), toss=toss
        )

    def _place(self, move: Move) -> Beat:
        self.head = self.tail = move.node
        return self.beat(
            0, f"The worm is closed, so head and tail can start anywhere: at {self._name(move.node)}."
        )

    def _step(self, move: Move) -> Beat:
        self.head = move.other if move.result else self.head
        what = f"{'erase' if self.state[move.edge] else 'draw'} edge {self.model.edge_name(move.edge)}"
        if not move.result:
            return self._toggled(
                move, f"The head would {what}, but the coin refuses, and it stays at {self._name(self.head)}."
            )
        met = ", where it meets the tail: every degree is even again" * (self.head == self.tail)
        return self._toggled(move, f"The head may {what}, and moves to {self._name(self.head)}{met}.")

    def _toggle(self, move: Move) -> Beat | None:
        if not move.result and self.moves > REFUSALS_SHOWN:
            self.refusals += 1
            return None
        skipped, self.refusals = self.refusals, 0
        odd = int(odd_nodes(self.model, self.state)[[move.node, move.other]].sum())
        effect = ("make two odd nodes, at a cost of μ²", "move an odd node", "mend two odd nodes")[odd]
        lead = f"After {counted(skipped, 'refusal')}, toggling" if skipped else "Toggling"
        return self._toggled(
            move,
            f"{lead} edge {self.model.edge_name(move.edge)} would {effect}, and is {_ACCEPTED[move.result]}.",
        )

    def _toggled(self, move: Move, caption: str) -> Beat:
        self.state[move.edge] ^= move.result
        toss = Toss(move.chance, move.result, words=_ACCEPTED)
        return self.beat(2 + move.result, caption, *lit(move.edge, bool(self.state[move.edge])), toss=toss)
