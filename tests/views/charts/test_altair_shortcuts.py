"""The shortcuts change no chart."""

import subprocess
import sys

from support import DATA, ROOT

# In a process of its own, since they can't be undone.
COMPARE = """
import json, sys
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from brierboard.views.charts import altair_shortcuts, catalogue, reliability

analysis = Pipeline().run(*gather([sys.argv[1]], None, {"outcome": "escalated"}))
binned, zoom = catalogue.usual_bins(analysis.results, ["forest"])

def specs():
    figures = [catalogue.CHARTS[name](analysis) for name in ("scores", "differences", "decomposition", "roc")]
    figures.append(reliability.diagram.__wrapped__(analysis.results, "forest", binned["forest"], zoom))
    return [json.dumps(figure.chart.to_dict(validate=False), allow_nan=False, sort_keys=True) for figure in figures]

plain = specs()
altair_shortcuts.take()
print([one == other for one, other in zip(plain, specs())])
"""


def test_the_specs_are_the_same():
    command = [sys.executable, "-c", COMPARE, str(DATA / "tickets/tickets.csv")]
    printed = subprocess.run(command, cwd=ROOT / "dashboard", capture_output=True, text=True, check=True).stdout
    assert printed.strip() == str([True] * 5)
