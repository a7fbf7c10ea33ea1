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

from dancing.runtime.lanes import PLANE_WORDS

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, PLANE_WORDS)
_SLOW_PEXT = ("bdver4", "znver1", "znver2")  # microcoded there, and slower than the loop


class _PlaneType(types.Type):  # type: ignore[misc]
    pass


_plane = _PlaneType("Plane")
register_model(_PlaneType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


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
    kind = ir.FunctionType(_WORD, [value.type for value in values])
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
    element, first = context.get_data_type(as_type.dtype), builder.gep(source.data, [start])
    data = builder.bitcast(first, element.as_pointer())
    if not config.BOUNDSCHECK:
        return data
    size = _WORD(context.get_abi_sizeof(element))
    length = builder.sdiv(builder.mul(builder.sub(source.nitems, start), source.itemsize), size)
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


@intrinsic
def store_word(typing: Any, row: Any, start: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data, first, value = values
        if config.BOUNDSCHECK:
            array = context.make_array(row)(context, builder, data)
            for index in (first, builder.add(first, _WORD(7))):
                cgutils.do_boundscheck(context, builder, index, array.nitems)
            data = array.data
        address = builder.bitcast(builder.gep(data, [first]), _WORD.as_pointer())
        builder.store(value, address, align=1)

    return types.none(row, types.int64, types.int64), generate


@intrinsic
def flat_planes(typing: Any, array: Any, start: Any) -> Any:
    return _flat_signature(array, _plane)


# Planes


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), word, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), PLANE_WORDS)(None))


plane_of = _instruction(_plane, types.int64)(_spread)


@_instruction(types.UniTuple(_plane, 4), _plane, _plane, _plane, _plane)
def transpose_lanes(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def pick(left: Any, right: Any, *lanes: int) -> Any:
        return builder.shuffle_vector(left, right, ir.VectorType(ir.IntType(32), 4)([*lanes]))

    evens, odds = ([pick(*two, k, k + 4, k + 2, k + 6) for two in ((a, b), (c, d))] for k in (0, 1))
    rows = [pick(*two, k, k + 1, k + 4, k + 5) for k in (0, 2) for two in (evens, odds)]
    return cgutils.pack_array(builder, rows)


@_instruction(types.int64, _plane)
def population(builder: Any, plane: Any) -> Any:
    return builder.trunc(builder.ctpop(builder.bitcast(plane, ir.IntType(64 * PLANE_WORDS))), _WORD)


@_instruction(types.int64, _plane)
def union(builder: Any, plane: Any) -> Any:
    return _call(builder, f"llvm.vector.reduce.or.v{PLANE_WORDS}i64", plane)


def _lane_by_lane(function: Any, opcode: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[1] != _plane:
            right = _spread(builder, context.cast(builder, right, signature.args[1], types.int64))
        return getattr(builder, opcode)(left, right)

    type_callable(function)(lambda _: lambda left, right: _if_plane(left))
    lower_builtin(function, _PlaneType, _PlaneType)(generate)
    lower_builtin(function, _PlaneType, types.Integer)(generate)


def _if_plane(kind: Any) -> Any:
    return _plane if kind == _plane else None


_OPCODES = {"and": "and_", "or": "or_", "xor": "xor", "lshift": "shl", "rshift": "ashr"}
for _name, _opcode in _OPCODES.items():
    _lane_by_lane(getattr(operator, f"__{_name}__"), _opcode)
    _lane_by_lane(getattr(operator, f"__i{_name}__"), _opcode)

type_callable(operator.invert)(lambda _: _if_plane)
lower_builtin(operator.invert, _PlaneType)(lambda _, builder, __, values: builder.not_(*values))
