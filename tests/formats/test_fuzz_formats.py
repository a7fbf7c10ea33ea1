"""Any input gives a sound problem, or an InputError of one line."""

import io
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dancing
from dancing.formats.detect import FORMATS
from dancing.formats.text import stream_text
from dancing.formats.tokens import count_words

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

_npy = io.BytesIO()
np.save(_npy, np.eye(2, dtype=np.uint8))
SAMPLES = [
    b"| x\na 1:2|b | x y\na x:1 |3\nb y\na b x:2\n",
    b"// x\na \\\nb[0:2] | x // y\na x:red\nb\n",
    b"|@dancing 1\n|@item a (1, 2)\n|@helpers h\na h | x\n|@label 1\na h\n|@excluded a\n|@empty\n",
    b"3 2\n5 2 1 2\n7 1 3\n",
    b"3 2\n5 7\n1 1\n2 1 2\n1 2\n",
    b"max\n 2 a + b + 1\nst\n x: a + 2 b <= 2\nbounds\n a <= 2\ngeneral\n a\nbinary\n b\nend\n",
    b"NAME\nROWS\n N o\n G x\nCOLUMNS\n a o 1 x 2\nRHS\n r x 1\nBOUNDS\n UI b a 2\nENDATA\n",
    b'Title\n,"a",b\nx,1,0\ny,0,1\n',
    b"1 0 1\n0 1 0\n",
    b"m = array([[1, 0],\n [0, 1]])\n",
    b"a b c\n100\n011\n",
    b"id,a,b\n1,1,0\n2,0,1\n3,1,1\n",
    b'"a" "b"\n"1" 1 0\n"2" 0 1\n',
    b"0,1\n1,0\n",
    b'Plan\n,,"a\nb",c\n,"x\ny",1,0\n,z,0,1\n',
    b"who\ta b\tc\nx y\t1\t0\nz w\t0\t1\n",
    b"2;2\n1,0;0,0\n0,0;1,0\n",
    b"a,b\nx,\n,x\n",
    "\xe9 b\ne\u0301 |1.5\n".encode(),
    _npy.getvalue(),
]
WORDS = rb'0 1 2 -1 99999999999 a b x | |@ : // \ [ ] , ; " . ( e'.split()
scraps = st.sampled_from([*WORDS, b"", b" ", b"\n", b"\t", b"\xff\xfe"]) | st.binary(max_size=2)


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 4))):
        place = draw(st.integers(0, len(data)))
        data = data[:place] + draw(scraps) + data[place + draw(st.integers(0, 4)) :]
    return data


inputs = damaged() | st.lists(scraps, max_size=30).map(b"".join) | st.binary()


@pytest.mark.parametrize(
    ("format", "header"), [*product([None, *FORMATS], [None]), (None, True), (None, False)]
)
@given(inputs)
def test_any_input_gives_a_problem_or_an_error(format, header, data):
    try:
        problem = dancing.read(io.BytesIO(data), format=format, header=header)
    except dancing.InputError as error:
        assert "\n" not in str(error)
        return
    matrix = problem._matrix
    assert len({*problem.primary, *problem.secondary}) == matrix.item_count
    assert matrix.starts[-1] == len(matrix.items) == len(matrix.colors)
    assert ((matrix.items >= 0) & (matrix.items < matrix.item_count)).all()
    assert not matrix.colors[matrix.items < matrix.primary_count].any()
    for option in map(problem.option, range(problem.option_count)):
        assert len(set(option.items)) == len(option.items)


@given(st.text("ab é\t\n"))
def test_words_are_counted_as_split_does(string):
    assert count_words(string) == len(string.split())


@given(inputs)
def test_any_stream_gives_lines_or_an_error(data):
    try:
        numbers = [line.number for line in stream_text(io.BytesIO(data)).lines()]
    except dancing.InputError:
        return
    assert numbers == list(range(1, len(numbers) + 1))
