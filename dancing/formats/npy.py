"""Reading a matrix of 0s and 1s from NumPy's .npy."""

from __future__ import annotations

import io
import math
import warnings

import numpy as np

from dancing.formats.text import Named
from dancing.model import limits
from dancing.model.errors import InputError
from dancing.model.problem import Problem

NPY_MAGIC = b"\x93NUMPY"


def read_npy(data: bytes, named: Named) -> Problem:
    """The header is checked against the data before any memory is spent. Nothing is unpickled."""
    file, npy = io.BytesIO(data), np.lib.format
    try:
        with warnings.catch_warnings(action="ignore"):
            first_version = npy.read_magic(file) == (1, 0)
            read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
            shape, fortran, dtype = read_header(file)
    except Exception:  # NumPy lets through whatever Python's tokenizer and parser raise
        raise named.error(None, "the header of this .npy file is damaged") from None
    if dtype.kind not in "biuf" or len(shape) != 2:
        found = f"{len(shape)} dimensions of {dtype.name}"
        raise named.error(None, f"expected a matrix of numbers, but found {found}")
    with named.at(None):
        limits.require_within(shape[0], limits.OPTIONS, "options")
        limits.require_within(shape[1], limits.ITEMS, "items")
        if min(shape) < 0 or math.prod(shape) * dtype.itemsize != len(data) - file.tell():
            raise InputError(f"the data do not make the {shape[0]} by {shape[1]} matrix promised")
        cells = np.frombuffer(data, dtype, offset=file.tell())
        with warnings.catch_warnings(action="ignore"):  # `read` warns for every format
            return Problem.from_matrix(
                cells.reshape(tuple(map(int, shape)), order="F" if fortran else "C")
            )
