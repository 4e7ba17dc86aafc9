from scoregrid.cli import main

main(prog_name="scoregrid")
