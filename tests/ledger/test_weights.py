"""Record weights."""

from support import (
    refusal,
)


def test_all_weights_zero_is_refused(write):
    assert "weight zero" in refusal(write("outcome,p,w\n1,0.8,0\n0,0.1,0\n"), weight="w")
