"""A vector of floats for Numba kernels. LLVM maps it to whatever registers the processor has.

Arrays are indexed as if flat. Nothing here reorders arithmetic, so all processors agree.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 16
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_I32 = ir.IntType(32)
_INDICES = ir.VectorType(_I32, WIDTH)
_LANES = _INDICES(list(range(WIDTH)))


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name=f"float32x{WIDTH}")


_VECTOR = _Vector()
register_model(_Vector)(lambda manager, type: models.PrimitiveModel(manager, type, _FLOATS))


def _address(context: Any, builder: Any, kind: Any, place: Any, element: Any) -> Any:
    """`place` begins with an array of this kind, and an index into it."""
    data = context.make_array(kind)(context, builder, place[0]).data
    return builder.bitcast(builder.gep(data, [place[1]]), element.as_pointer())


def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _I32(0))
    return builder.shuffle_vector(first, first, _INDICES(None))


def _shifted(builder: Any, vector: Any, lanes: int) -> Any:
    picks = [WIDTH if lane < lanes else lane - lanes for lane in range(WIDTH)]
    return builder.shuffle_vector(vector, _FLOATS(None), _INDICES(picks))


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """From an array of float32, int32 or int16."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        stored = ir.VectorType(context.get_data_type(array.dtype), WIDTH)
        values = builder.load(_address(context, builder, array, arguments, stored), align=2)
        return values if stored == _FLOATS else builder.sitofp(values, _FLOATS)

    return _VECTOR(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, _FLOATS)
        builder.store(arguments[2], address, align=4)

    return types.none(array, types.intp, vector), generate


@intrinsic
def copy(_: Any, array: Any, start: Any, source: Any, first: Any, count: Any) -> Any:
    """Write a vector of int32: `count` integers of `source`, and then zeros."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = ir.VectorType(context.get_data_type(source.dtype), WIDTH)
        address = _address(context, builder, source, arguments[2:], stored)
        mask = builder.icmp_signed("<", _LANES, _splat(builder, arguments[4]))
        given = [address, _I32(1), mask, stored(None)]
        shape = ir.FunctionType(stored, [each.type for each in given])
        name = f"llvm.masked.load.v{WIDTH}{stored.element}.p0"
        values = builder.call(cgutils.get_or_insert_function(builder.module, shape, name), given)
        values = values if stored == _INDICES else builder.sext(values, _INDICES)
        builder.store(values, _address(context, builder, array, arguments, _INDICES), align=4)

    return types.none(array, types.intp, source, types.intp, types.int32), generate


@intrinsic
def count_up(_: Any, array: Any, start: Any, first: Any, step: Any) -> Any:
    """Write a vector of int32: `first`, `first + step` and so on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        firsts, steps = (_splat(builder, value) for value in arguments[2:])
        values = builder.add(firsts, builder.mul(steps, _LANES))
        builder.store(values, _address(context, builder, array, arguments, _INDICES), align=4)

    return types.none(array, types.intp, types.int32, types.int32), generate


@intrinsic
def prefetch(_: Any, array: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, array, arguments, ir.IntType(8))
        shape = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # To read, soon, as data.

    return types.none(array, types.intp), generate


@intrinsic
def filled(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _splat(builder, arguments[0])

    return _VECTOR(types.float32), generate


@intrinsic
def running_sum(_: Any, vector: Any) -> Any:
    """Each lane becomes the sum of the lanes up to and including it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        [sums] = arguments
        for power in range(WIDTH.bit_length() - 1):
            sums = builder.fadd(sums, _shifted(builder, sums, 2**power))
        return sums

    return _VECTOR(vector), generate


@intrinsic
def last(_: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(arguments[0], _I32(WIDTH - 1))

    return types.float32(vector), generate


@intrinsic
def shifted(_: Any, vector: Any) -> Any:
    """Each lane takes the value of the one before it, and the first takes zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _shifted(builder, arguments[0], 1)

    return _VECTOR(vector), generate


@intrinsic
def above(_: Any, vector: Any, limits: Any) -> Any:
    """One bit for each lane that exceeds its limit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *arguments), ir.IntType(WIDTH))
        return builder.zext(bits, context.get_value_type(types.intp))

    return types.intp(vector, limits), generate


@intrinsic
def if_above(_: Any, vector: Any, limits: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *arguments[:2]), *arguments[2:])

    return _VECTOR(vector, limits, then, otherwise), generate


@intrinsic
def transpose(_: Any, array: Any, start: Any, stride: Any, result: Any) -> Any:
    """Write to `result` the columns of a square of vectors that lie `stride` apart."""
    half = WIDTH // 2
    lower = [lane // 2 + WIDTH * (lane % 2) for lane in range(WIDTH)]
    weaves = _INDICES(lower), _INDICES([lane + half for lane in lower])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        floats, at, step, into = arguments
        rows = []
        for _ in range(WIDTH):
            address = _address(context, builder, array, [floats, at], _FLOATS)
            rows.append(builder.load(address, align=4))
            at = builder.add(at, step)
        for _ in range(WIDTH.bit_length() - 1):
            pairs = zip(rows[:half], rows[half:], strict=True)
            rows = [builder.shuffle_vector(*pair, weave) for pair in pairs for weave in weaves]
        for number, row in enumerate(rows):
            place = [into, at.type(number * WIDTH)]
            builder.store(row, _address(context, builder, result, place, _FLOATS), align=4)

    return types.none(array, types.intp, types.intp, result), generate


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments)

        return _VECTOR(left, right), generate

    def implement(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: apply(left, right)) if left == right == _VECTOR else None

    overload(operation)(implement)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
