"""The parts of the two checkers, and faults to try them on."""
