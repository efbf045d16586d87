from brierboard.cli.main import run

run()
