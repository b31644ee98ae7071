"""Arrays of bytes that hold 0 or 1, padded to a multiple of 64 so that they can be read in blocks.

Walking the set bits of a block takes one unpredictable branch for 64 flags, where testing each would take 64.
"""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ising_core.kernels.compiling import helper

Bytes: TypeAlias = NDArray[np.uint8]
Numbers: TypeAlias = NDArray[np.uint32]  # unsigned, which spares each look-up a test for negative indices
BLOCK = 64


def padded(count: int) -> int:
    """The next multiple of the block."""
    return -(-count // BLOCK) * BLOCK


@intrinsic
def _block_bits(_: Any, flags: Any, start: Any) -> Any:
    """The lowest bits of the 64 bytes from ``start`` on, as one word."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = context.make_array(flags)(context, builder, arguments[0]).data
        block = ir.VectorType(ir.IntType(8), BLOCK)
        loaded = builder.load(builder.bitcast(builder.gep(data, arguments[1:]), block.as_pointer()), align=1)
        return builder.bitcast(builder.trunc(loaded, ir.VectorType(ir.IntType(1), BLOCK)), ir.IntType(64))

    return types.int64(flags, types.int64), generate


@intrinsic
def _lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.int64), generate


block_bits: Any = _block_bits  # callers do not pass the first argument, which type checkers cannot know
lowest_bit: Any = _lowest_bit


@helper
def copy(source: NDArray[Any], target: NDArray[Any]) -> None:
    """``target[:] = source``, which takes Numba seconds to compile."""
    for i in range(len(source)):
        target[i] = source[i]
