"""Training and calibration files."""

from support import refusal


def test_a_calibration_file_on_another_scale_is_refused(write):
    other = write("id,outcome,p\n0,0,.2\n1,0,.3\n2,1,.7\n", "other.csv")
    assert "another scale" in refusal(
        write("id,outcome,p\na,1,80\nb,0,30\n"), percent=True, recalibrate="isotonic", calibration=other
    )
