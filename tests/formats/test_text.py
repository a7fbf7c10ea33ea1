import io
import os
from unicodedata import normalize

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from dancing import InputError
from dancing.formats.table import Row, read_rows, without_margins
from dancing.formats.text import Text, read_text, stream_text
from dancing.model import limits

both_ways = pytest.mark.parametrize("opener", [read_text, stream_text])


class Trickle(io.BytesIO):
    def read1(self, _size):
        return self.read(1)


@pytest.mark.parametrize("file", [io.BytesIO, Trickle])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_endings(file, ending, encoding):
    data = ending.join(["éa\xa0€ ", "", "\tb"]).encode(encoding)
    assert list(read_text(file(data)).lines()) == [(1, "éa €"), (3, "\tb")]
    assert list(stream_text(file(data)).lines()) == [(1, "éa € "), (2, ""), (3, "\tb")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
@example("# coding: cp1252 é")
@example("♛·■□·♛")
def test_unicode_is_never_mistaken_however_unlike_a_language(encoding, line):
    assume(not line.startswith("ï»¿"))  # a byte order mark, once misread and saved again
    data = (line if encoding == "utf-8" else "\ufeff" + line).encode(encoding)
    for opener in read_text, stream_text:
        assert list(opener(io.BytesIO(data)).lines()) == [(1, normalize("NFC", line))]


@both_ways
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("before", [0, 50_000])
def test_windows_1252_may_show_itself_late(opener, mark, before):
    lines = opener(io.BytesIO(mark + b"a\n" * before + b"\x80\xe9")).lines()
    assert [line.text for line in lines] == ["a"] * before + ["€é"]


@both_ways
def test_lines_keep_their_numbers_across_chunks(opener):
    lines = opener(io.StringIO("".join(f"{k}\r\n" for k in range(1, 40_001)))).lines()
    assert list(lines) == [(k, str(k)) for k in range(1, 40_001)]


def test_a_bad_byte_spoils_only_its_own_line_of_a_stream():
    lines = stream_text(io.BytesIO(b"a\x00\nb\nc\n\x01d\ne\n")).lines()
    assert [line.text for line in lines] == ["a\ufffd", "b", "c", "\ufffdd", "e"]


def test_a_stream_gives_a_line_before_the_pipe_closes():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as source, os.fdopen(writer, "wb", buffering=0) as sink:
        sink.write(b"first\nsec")
        assert next(stream_text(source).lines()) == (1, "first")


@both_ways
def test_what_cannot_be_read_is_named(opener, tmp_path):
    (tmp_path / "junk").write_bytes(b"a\nb\x00c\n\x00\n")
    (tmp_path / "half").write_bytes("ab".encode("utf-16")[:-1])
    causes = {"gone": "no such file", "": "folder", "junk": "line 2: expected text", "half": "16"}
    for name, cause in causes.items():
        with pytest.raises(InputError) as caught:
            list(opener(tmp_path / name).lines())
        assert cause in str(caught.value).removeprefix(str(tmp_path / name))


def test_too_large_an_input_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    (tmp_path / "big").write_bytes(b"a" * 11)
    for source in tmp_path / "big", io.BytesIO(b"a" * 11):
        with pytest.raises(InputError, match="limit of 10 bytes"):
            read_text(source)


def test_a_cell_in_quotes_may_span_lines():
    text = Text.from_string('"a\nb\nc",d\n1,"2 ""x"""\n3,"4\n5')
    with pytest.raises(InputError, match="line 5: a quote is opened and never closed"):
        read_rows(text, text.lines())
    rows = read_rows(text, list(text.lines())[:4])
    assert rows == [(1, ["a\nb\nc", "d"]), (4, ["1", '2 "x"'])]


def test_labels_before_tabs_may_hold_spaces():
    text = Text.from_string("New York\t1\nLe Mans\t2")
    assert read_rows(text, text.lines()) == [(1, ["New York", "1"]), (2, ["Le Mans", "2"])]


@pytest.mark.parametrize(
    "table", ['"a b" c\n1  2', 'sep=;\n;a b;c;\n;;;\n;"1"; 2;', "a b,c\n1,2", "a b\tc\n1\t2"]
)
def test_tables(table):
    text = Text.from_string(table)
    rows = without_margins(read_rows(text, text.lines()))
    assert [row.cells for row in rows] == [["a b", "c"], ["1", "2"]]
    assert rows[-1] == Row(table.count("\n") + 1, ["1", "2"])
