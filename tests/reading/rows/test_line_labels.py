"""What each line of a delimited text is: the header, a record, blank, or left out for a stated reason."""

from brierboard import evaluate
from small_files import WIDE


def test_lines_left_out_are_reported(write):
    result = evaluate(write(f"My title\n\n{WIDE}Total,,,1.225,1.55\n"))
    assert "line 1 (title or note); line 7 (summary: sum)" in result.findings.set_index("code").message["skipped-lines"]
