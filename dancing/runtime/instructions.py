"""The LLVM code of the functions that `lanes` declares.

All but `extract` is target-neutral LLVM, which picks AVX-512, AVX2, NEON or scalar code for the
CPU at hand.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from dancing.runtime.lanes import LANES

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_SLOW_PEXT = ("bdver4", "znver1", "znver2")  # microcoded there, and slower than the loop


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


# Declares a function by one that takes its arguments' types, and gives the code to emit.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


def _instruction(result: Any, *operands: Any) -> Callable[[Any], Callable[..., Any]]:
    """Declare a function by its types and by the code that it emits: `emit(builder, *values)`."""

    def declare(emit: Any) -> Callable[..., Any]:
        def typer(typing: Any, *given: Any) -> Any:
            def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                parts = cgutils.unpack_tuple(builder, values[0])
                cast = map(context.cast, [builder] * len(parts), parts, signature.args[0], operands)
                return emit(builder, *cast) or context.get_dummy_value()

            return result(types.StarArgTuple.from_types(given)), generate

        typer.__name__ = emit.__name__
        return intrinsic(typer)

    return declare


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


# Words


@_instruction(types.int64, types.int64)
def popcount(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_instruction(types.int64, types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


@_instruction(types.int64, types.int64, types.int64)
def shift_down(builder: Any, word: Any, places: Any) -> Any:
    return builder.lshr(word, places)


@intrinsic
def extract(typing: Any, word: Any, mask: Any) -> Any:
    def portable(word: int, mask: int) -> int:
        packed, word = 0, word & mask
        while word:
            packed |= 1 << popcount(mask & ((word & -word) - 1))
            word &= word - 1
        return packed

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        _, cpu, features = context.codegen().magic_tuple()
        if "+bmi2" in features.split(",") and cpu not in _SLOW_PEXT:
            return _call(builder, "llvm.x86.bmi.pext.64", *values)
        return context.compile_internal(builder, portable, signature, values)

    return types.int64(types.int64, types.int64), generate


# Raw indexing


@_instruction(types.none)
def loops_as_written(builder: Any) -> None:
    builder.function.attributes.add("optsize")


def _flat_view(context: Any, builder: Any, kind: Any, array: Any, start: Any, as_type: Any) -> Any:
    builder.function.attributes.add("optsize")
    source = context.make_array(kind)(context, builder, array)
    element = context.get_data_type(as_type.dtype)
    data = builder.gep(builder.bitcast(source.data, element.as_pointer()), [start])
    if not config.BOUNDSCHECK:
        return data
    size = _WORD(context.get_abi_sizeof(element))
    length = builder.sub(builder.sdiv(builder.mul(source.nitems, source.itemsize), size), start)
    view = context.make_array(as_type)(context, builder)
    context.populate_array(
        view, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
    )
    return view._getvalue()


def _flat_signature(array: Any, dtype: Any) -> Any:
    result = types.Array(dtype, 1, "C") if config.BOUNDSCHECK else types.CPointer(dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _flat_view(context, builder, array, values[0], values[1], result)

    return result(array, types.int64), generate


@intrinsic
def flat(typing: Any, array: Any, start: Any) -> Any:
    return _flat_signature(array, array.dtype)


@intrinsic
def flat_bytes(typing: Any, array: Any, start: Any) -> Any:
    return _flat_signature(array, types.uint8)


# Vectors


def _vector_address(context: Any, builder: Any, kind: Any, row: Any, start: Any) -> Any:
    if config.BOUNDSCHECK:
        array = context.make_array(kind)(context, builder, row)
        for index in (start, builder.add(start, _WORD(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
        row = array.data
    return builder.bitcast(builder.gep(row, [start]), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, row: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_vector_address(context, builder, row, *values), align=8)

    return _lanes(row, types.int64), generate


@intrinsic
def store(typing: Any, row: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _vector_address(context, builder, row, *values[:2]), align=8)

    return types.none(row, types.int64, _lanes), generate


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), word, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


spread = _instruction(_lanes, types.int64)(_spread)


@_instruction(_lanes, _lanes)
def popcounts(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.ctpop.v{LANES}i64", vector)


@_instruction(_lanes, _lanes, _lanes)
def least(builder: Any, left: Any, right: Any) -> Any:
    return _call(builder, f"llvm.umin.v{LANES}i64", left, right)


@_instruction(types.int64, _lanes)
def union(builder: Any, vector: Any) -> Any:
    name, kind = f"llvm.vector.reduce.or.v{LANES}i64", ir.FunctionType(_WORD, [_VECTOR])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [vector])


@_instruction(types.int64, _lanes)
def negatives(builder: Any, vector: Any) -> Any:
    below = builder.icmp_signed("<", vector, _VECTOR(None))
    return builder.zext(builder.bitcast(below, ir.IntType(LANES)), _WORD)


def _lane_by_lane(function: Any, opcode: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[1] != _lanes:
            right = _spread(builder, context.cast(builder, right, signature.args[1], types.int64))
        return getattr(builder, opcode)(left, right)

    type_callable(function)(lambda _: lambda left, right: _lanes if left == _lanes else None)
    lower_builtin(function, _LanesType, _LanesType)(generate)
    lower_builtin(function, _LanesType, types.Integer)(generate)


for _name, _opcode in {
    "and": "and_", "or": "or_", "add": "add", "sub": "sub", "lshift": "shl", "rshift": "ashr",
}.items():  # fmt: skip
    _lane_by_lane(getattr(operator, f"__{_name}__"), _opcode)
    _lane_by_lane(getattr(operator, f"__i{_name}__"), _opcode)
