"""Input that leaves a figure undefined, through every command."""

import pytest

from samples import DEGENERATE
from support import (
    run,
    run_json,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input_is_undefined_and_never_nan(name, write, tmp_path):
    content, flags = DEGENERATE[name]
    write(content)
    flags += " --reference q --cost-miss 2 --cost-false-alarm 1 --capacity 0.1"
    out = run_json(f"score file.csv {flags}", tmp_path)
    assert out["comparisons"][0]["verdict"] == ("identical" if name == "identical" else "too-little-evidence")
    for command in ("score", "reliability", "mistakes", "report -o out.html"):
        result = run(f"{command} file.csv {flags.replace('--by w', '')}", tmp_path)
        assert (result.exit_code, result.stderr) == (0, "")
        assert "nan" not in result.stdout.lower()
    assert "NaN" not in (tmp_path / "out.html").read_text("utf-8")
