from brierboard.cli.main import main

main(prog_name="brierboard")
