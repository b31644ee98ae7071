"""Error bars, sweeps, estimates of log Z, and the checkers."""
