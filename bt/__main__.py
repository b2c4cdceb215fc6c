from bt.cli import main

main(prog_name="bt")
