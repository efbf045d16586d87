"""Bytes to UTF-8."""

import pytest

from brierboard import InputError
from brierboard.reading.source_file import as_utf8


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["a,✓\n", "é", "id,名前\n1,東京\n", "a,b\n", ""])
def test_unicode_comes_back_as_it_was(text, encoding):
    assert as_utf8("file.csv", text.encode(encoding)) == text.encode()


@pytest.mark.parametrize("text", ["año;sí\n", "“€5” – ok", '<?xml encoding="koi8-r"?>,é'])
def test_windows_1252_is_recoded(text):
    assert as_utf8("file.csv", text.encode("cp1252")) == text.encode()


@pytest.mark.parametrize("data", ["id,p\n1,0.5\n".encode("utf-16-le"), bytes(range(256))])
def test_other_bytes_are_refused(data):
    with pytest.raises(InputError, match=r"file\.csv is not text"):
        as_utf8("file.csv", data)
