"""`python -m brierboard`."""

from brierboard.cli.main import run

run()
