"""Draw the critical torus perfectly, and carry the draws from one world to another."""

import ising_core as ic

graph = ic.lattice("square", 16, periodic=True)
model = ic.Model(graph, beta=graph.critical_beta)

subgraphs = ic.sample(model, 1000, rng=0).subgraph
spins = ic.subgraph_to_spins(model, subgraphs, rng=1)  # Algorithm 1, then a coin for each cluster

print("energy from subgraphs:", ic.estimate(model.energy(spins)))
print("energy, exactly:      ", ic.exact_values(model)["energy"])
ic.plot(ic.sample(model, rng=0)).savefig("three_worlds.png")
