"""Find where a weighted network orders, and draw the curves around that β."""

import networkx as nx

import ising_core as ic

network = nx.karate_club_graph()  # or ic.read_graph("friends.csv")

peak = ic.susceptibility_peak(network, rng=0).answer
print(f"The susceptibility peaks at β = {peak}")

betas = [peak.value * k / 5 for k in range(1, 11)]
table = ic.sweep(network, betas, workers=2, rng=0)
print(table[["beta", "abs_magnetization", "abs_magnetization_error", "reliable"]])
ic.plot_sweep(table, network).savefig("where_it_orders.pdf")
