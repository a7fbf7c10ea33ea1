"""The function through which Python calls an entry, written in LLVM.

It takes the tuple of arguments, checks and unpacks it, and calls the entry with the GIL released.
It returns the result; or, as bytes, the pickle of what the entry raised. It needs only Python's
stable interface, and the leading fields of NumPy's arrays and dtypes, which are as stable.
"""

from __future__ import annotations

import sys
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from dancing.runtime.arrays import Array, Kind, Record
from dancing.runtime.linker import NDARRAY, TYPE_ERROR

_BYTE, _INT, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_POINTER = _BYTE.as_pointer()
_HEAD = ir.ArrayType(_BYTE, object.__basicsize__)

_ARRAY = {
    "head": _HEAD,
    "data": _POINTER,
    "dimensions": _INT,
    "shape": _WORD.as_pointer(),
    "strides": _POINTER,
    "base": _POINTER,
    "dtype": _POINTER,
    "flags": _INT,
}
_DTYPE = {
    "head": _HEAD,
    "scalar_type": _POINTER,
    "kind": _BYTE,
    "letter": _BYTE,
    "byte_order": _BYTE,
    "flags": _BYTE,
    "number": _INT,
}
_CONTIGUOUS_AND_ALIGNED = 0x101
_FOREIGN_ORDER = ord(">" if sys.byteorder == "little" else "<")


def numba_type(kind: Kind) -> Any:
    if isinstance(kind, Array):
        return numba.types.Array(numba.from_dtype(np.dtype(kind.dtype)), kind.dimensions, "C")
    if isinstance(kind, Record):
        fields = [*map(numba_type, kind.fields.values())]
        return numba.types.BaseTuple.from_types(fields, kind.named_tuple)
    return {int: numba.int64, float: numba.float64, bool: numba.boolean}[kind]


def wrap(compiled: Any, symbol: str, parameters: dict[str, Kind]) -> Any:
    """A module that defines `symbol` as the wrapper of a function that Numba has compiled."""
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(symbol)
    function = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER]), symbol)
    builder = ir.IRBuilder(function.append_basic_block())
    python = context.get_python_api(builder)
    unpacker = _Unpacker(context, builder, python)
    values = unpacker.fields(function.args[0], parameters, f"{compiled.fndesc.qualname}: ")

    callee = context.declare_function(module, compiled.fndesc)
    thread = python.save_thread()
    status, result = context.call_conv.call_function(
        builder, callee, signature.return_type, signature.args, values
    )
    python.restore_thread(thread)
    with builder.if_then(status.is_error, likely=False):
        raised = builder.load(status.excinfoptr)
        pickle, size = (builder.extract_value(raised, field) for field in (0, 1))
        builder.ret(python.bytes_from_string_and_size(pickle, builder.sext(size, _WORD)))
    builder.ret(python.from_native_value(signature.return_type, result))
    return module


class _Unpacker:
    """Emits code that turns Python's objects into Numba's values, or returns an error."""

    def __init__(self, context: Any, builder: Any, python: Any) -> None:
        self._context, self._builder, self._python = context, builder, python

    def fields(self, source: Any, kinds: dict[str, Kind], prefix: str) -> list[Any]:
        size = self._python.tuple_size(source)
        complaint = f"{prefix.rstrip('.')} must be a tuple of {len(kinds)}"
        self._require(self._equal(size, len(kinds)), complaint)
        return [
            self._value(self._python.tuple_getitem(source, place), kind, prefix + name)
            for place, (name, kind) in enumerate(kinds.items())
        ]

    def _value(self, source: Any, kind: Kind, name: str) -> Any:
        builder, python = self._builder, self._python
        if isinstance(kind, Array):
            return self._array(source, kind, name)
        if isinstance(kind, Record):
            fields = self.fields(source, kind.fields, f"{name}.")
            return self._context.make_tuple(builder, numba_type(kind), fields)
        if kind is bool:
            value = cgutils.is_not_null(builder, python.object_istrue(source))
        else:
            value = (python.long_as_longlong if kind is int else python.float_as_double)(source)
        with builder.if_then(python.c_api_error(), likely=False):
            builder.ret(_POINTER(None))
        return value

    def _array(self, source: Any, kind: Array, name: str) -> Any:
        builder, dtype = self._builder, np.dtype(kind.dtype)
        complaint = f"{name} must be a contiguous {kind.dimensions}-dimensional array of {dtype}"
        test = ir.FunctionType(_INT, [_POINTER, _POINTER])
        is_instance = cgutils.get_or_insert_function(builder.module, test, "PyObject_IsInstance")
        is_array = builder.call(is_instance, [source, self._python.get_c_object(NDARRAY)])
        self._require(self._equal(is_array, 1), complaint)
        array = self._struct(source, _ARRAY)
        found = self._struct(array["dtype"], _DTYPE)
        # C has two names for some integers, and NumPy a number for each.
        numbers = {np.dtype(code).num for code in np.typecodes["All"] if np.dtype(code) == dtype}
        fits = cgutils.false_bit
        for number in sorted(numbers):
            fits = builder.or_(fits, self._equal(found["number"], number))
        flags = builder.and_(array["flags"], _INT(_CONTIGUOUS_AND_ALIGNED))
        for condition in (
            builder.not_(self._equal(found["byte_order"], _FOREIGN_ORDER)),
            self._equal(array["dimensions"], kind.dimensions),
            self._equal(flags, _CONTIGUOUS_AND_ALIGNED),
        ):
            fits = builder.and_(fits, condition)
        self._require(fits, complaint)

        axes = range(kind.dimensions)
        shape = [builder.load(builder.gep(array["shape"], [_WORD(axis)])) for axis in axes]
        strides = [_WORD(dtype.itemsize)]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        view = self._context.make_array(numba_type(kind))(self._context, builder)
        data = builder.bitcast(array["data"], view.data.type)
        self._context.populate_array(
            view, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return view._getvalue()

    def _struct(self, address: Any, fields: dict[str, Any]) -> dict[str, Any]:
        builder = self._builder
        struct = builder.bitcast(address, ir.LiteralStructType(fields.values()).as_pointer())
        return {
            name: builder.load(cgutils.gep_inbounds(builder, struct, 0, place))
            for place, name in enumerate(fields)
        }

    def _equal(self, value: Any, number: int) -> Any:
        return self._builder.icmp_signed("==", value, value.type(number))

    def _require(self, condition: Any, complaint: str) -> None:
        with self._builder.if_then(self._builder.not_(condition), likely=False):
            self._python.err_set_string(TYPE_ERROR, complaint)
            self._builder.ret(_POINTER(None))
