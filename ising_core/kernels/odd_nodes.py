"""Jerrum and Sinclair's walk over all subgraphs at any μ, counting odd nodes, for their estimate of Z."""

from ising_core.inputs import Flags, Floats, Indices
from ising_core.kernels.coins import uniform
from ising_core.kernels.compiling import kernel
from ising_core.kernels.jerrum_sinclair import toggle_odds


@kernel
def score_odd_nodes(
    key: int,
    steps: int,
    edges: Indices,
    tanh_beta: Floats,
    mu: float,
    chosen: Flags,
    odd: Flags,
    scores: Floats,
    means: Floats,
) -> None:
    """Each row of ``means`` gets the mean, over so many steps, of the ``scores`` row for the odd pairs."""
    pairs, coin = 0, 0
    for node in range(len(odd)):
        pairs += odd[node]
    pairs //= 2
    for row in range(len(means)):
        forward = backward = 0.0
        for _ in range(steps):
            edge = int(uniform(key, coin) * len(edges))
            first, second = edges[edge, 0], edges[edge, 1]
            change = 1 - odd[first] - odd[second]
            gain, loss = toggle_odds(chosen[edge], tanh_beta[edge], 2 * change, 1 / (mu * mu))
            accept = uniform(key, coin + 1) * loss < gain
            chosen[edge] ^= accept
            odd[first] ^= accept
            odd[second] ^= accept
            pairs += change * accept
            forward += scores[pairs, 0]
            backward += scores[pairs, 1]
            coin += 2
        means[row, 0], means[row, 1] = forward / steps, backward / steps
