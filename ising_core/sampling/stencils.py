"""When a model suits the heat bath's vector loop, and what that loop needs."""

import numpy as np
from scipy.special import expit

from ising_core.inputs import Flags, Indices, Spins
from ising_core.kernels.clock import Clock, Log
from ising_core.kernels.flags import BLOCK
from ising_core.kernels.lattice_heat_bath import Levels, Stencil, lattice_heat_bath
from ising_core.sampling.cluster_walkers import Walker
from ising_core.sampling.frames import Frames
from ising_core.sampling.packed import Packed

MOST_BANDS = 4  # as many as any of the lattices has
MOST_COLOURS = 6
MOST_DEGREE = 8
SPAN = 2**12  # the most nodes drawn at a time


def vector_walker(packed: Packed, colours: Indices, general: Walker) -> Walker:
    """The vector loop where it applies. It keeps no log, so a recorded sweep takes the general one."""
    model = packed.model
    if model.has_locks or (model.fields != model.fields[0]).any():
        return general
    found = packed.shared("stencil", lambda: _stencil(packed, colours))
    if found is None or not np.isfinite(strength := model.beta * found[2]) or strength > 1e300:
        return general
    stencil, levels, _ = found
    exact = np.zeros(2 * MOST_DEGREE + 1)
    exact[levels] = 256 * expit(2 * (strength * levels + model.fields[0].clip(-1e307, 1e307)))
    table = Levels(tuple(levels), tuple(exact[levels].clip(0, 255).astype(np.uint8)), exact)
    sheet = np.ones(packed.layout.stride + 2 * stencil.offsets[-1], np.int8)
    rules = stencil, table, packed.heads.view(np.int64), -stencil.degrees, sheet, np.empty(SPAN, np.int8)

    def walk(clock: Clock, spins: Spins, frames: Frames, log: Log) -> None:
        if log is None:
            lattice_heat_bath(clock, *rules, spins, frames["spins"])
        else:
            general(clock, spins, frames, log)

    return walk


def _spans(chosen: Flags) -> Indices:
    """Stretches of blocks that cover the chosen nodes. A gap of one block is not worth a new start."""
    starts = BLOCK * np.flatnonzero(chosen.reshape(-1, BLOCK).any(axis=1))
    breaks = np.flatnonzero((np.diff(starts) > 2 * BLOCK) | (np.diff(starts // SPAN) > 0))
    return np.column_stack([starts[np.append(0, breaks + 1)], starts[np.append(breaks, -1)] + BLOCK])


def _stencil(packed: Packed, colours: Indices) -> tuple[Stencil, Spins, float] | None:
    """The stencil, the levels that can occur, and the size of the weights."""
    layout, graph = packed.layout, packed.model.graph
    signs, unit = packed.whole_weights
    if not 0 < len(layout.offsets) <= MOST_BANDS or colours.max() >= MOST_COLOURS or signs.dtype != np.int8:
        return None
    stride, offsets = layout.stride, layout.offsets.tolist()
    banded = np.pad(signs[: layout.ghost].reshape(-1, stride), ((0, 0), (0, offsets[-1])))
    degrees = sum(
        abs(row[:stride]) + abs(row[offset:][:stride]) for row, offset in zip(banded, offsets, strict=True)
    )
    loose = layout.loose + np.flatnonzero(signs[layout.loose :])
    ends = np.concatenate([layout.ends[loose], layout.ends[loose, ::-1]])
    whole_degrees = (degrees + np.bincount(ends[:, 0], minlength=stride))[: graph.n]
    if whole_degrees.max() > MOST_DEGREE:
        return None
    levels = [np.arange(-degree, degree + 1, 2) for degree in np.flatnonzero(np.bincount(whole_degrees))]
    order = np.argsort(colours[ends[:, 0]], kind="stable")
    count = int(colours.max()) + 1
    colours = np.pad(colours, (0, stride - graph.n), constant_values=count)
    spans = [_spans(colours == colour) for colour in range(count)]
    stencil = Stencil(
        offsets=tuple(offsets),
        signs=banded,
        colours=colours.astype(np.uint8),
        spans=np.concatenate(spans),
        span_start=np.cumsum([0, *map(len, spans)]).astype(np.uint32),
        degrees=np.asarray(degrees),
        loose_ends=ends[order],
        loose_signs=np.tile(signs[loose], 2)[order],
        loose_start=np.searchsorted(colours[ends[order, 0]], range(count + 1)).astype(np.uint32),
    )
    return stencil, np.unique(np.concatenate(levels)).astype(np.int8), unit
