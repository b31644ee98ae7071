from ising_core.cli import main

main(prog_name="ising")
