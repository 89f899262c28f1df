"""Lanes: a few numbers that a kernel loads, adds and compares as one.

numba vectorises a loop only if it can prove that safe, and then keeps partial results in memory. Lanes are LLVM's
vector type, which every processor maps to its own registers. Each lane does plain arithmetic in the order written,
so the width of those registers never changes a result. A number beside lanes stands for itself in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

BLOCK = 64  # rows that meet a centre together: enough sums in flight to keep the processor busy
STRIP = 16  # columns of one row that are handled together

# Callers do not pass an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    if isinstance(kind, Lanes):
        return value
    blank = context.get_constant_undef(lanes)
    one = builder.insert_element(blank, context.cast(builder, value, kind, lanes.dtype), cgutils.int32_t(0))
    return builder.shuffle_vector(one, blank, ir.VectorType(cgutils.int32_t, lanes.count)(None))


def _address(context: Any, builder: Any, signature: Any, arguments: Any, lanes: Lanes) -> Any:
    array, index = signature.args[:2]
    places = [
        context.cast(builder, place, kind, types.intp)
        for place, kind in zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
    ]
    first = cgutils.get_item_pointer(
        context, builder, array, context.make_array(array)(context, builder, arguments[0]), places
    )
    return builder.bitcast(first, context.get_value_type(lanes).as_pointer())


def _operator(function: Any, build: Callable[..., Any], gives: Any = None) -> None:
    @type_callable(function)
    def result_type(_context: Any) -> Any:
        def typer(a: Any, b: Any) -> Any:
            fits = isinstance(a, Lanes) and (a == b or isinstance(b, types.Number))
            return Lanes(gives or a.dtype, a.count) if fits else None

        return typer

    @lower_builtin(function, Lanes, types.Any)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, other = signature.args
        return build(builder, arguments[0], _as_lanes(context, builder, arguments[1], other, lanes))


def _comparison(sign: str) -> Callable[..., Any]:
    def build(builder: Any, a: Any, b: Any) -> Any:
        return (builder.icmp_signed if isinstance(a.type.element, ir.IntType) else builder.fcmp_ordered)(sign, a, b)

    return build


_operator(operator.add, ir.IRBuilder.fadd)
_operator(operator.sub, ir.IRBuilder.fsub)
_operator(operator.mul, ir.IRBuilder.fmul)
_operator(operator.truediv, ir.IRBuilder.fdiv)
_operator(operator.lt, _comparison("<"), types.boolean)
_operator(operator.eq, _comparison("=="), types.boolean)
_operator(operator.ne, _comparison("!="), types.boolean)


@intrinsic(prefer_literal=True)
def filled(_typing: Any, value: Any, count: Any) -> Any:
    """`count` lanes of one value. The count is a constant."""
    lanes = Lanes(types.unliteral(value), count.literal_value)
    return lanes(value, count), lambda context, builder, _, given: _as_lanes(context, builder, given[0], value, lanes)


@intrinsic(prefer_literal=True)
def load(_typing: Any, array: Any, index: Any, count: Any) -> Any:
    """`count` neighbours along the last axis, from `array[index]` on. The index is a tuple; no bound is checked."""
    lanes = Lanes(array.dtype, count.literal_value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, lanes), align=1)

    return lanes(array, index, count), generate


@intrinsic
def store(_typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    """The reverse of `load`. Doubles are rounded to fit an array of singles."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        stored = Lanes(array.dtype, lanes.count)
        value = arguments[2] if stored == lanes else builder.fptrunc(arguments[2], context.get_value_type(stored))
        builder.store(value, _address(context, builder, signature, arguments, stored), align=1)

    return types.void(array, index, lanes), generate


@intrinsic
def widened(_typing: Any, singles: Any) -> Any:
    """Singles as doubles."""
    doubles = Lanes(types.float64, singles.count)
    return doubles(singles), lambda context, builder, _, given: builder.fpext(given[0], context.get_value_type(doubles))


@intrinsic
def plus_square(_typing: Any, total: Any, term: Any) -> Any:
    """total + term², in one instruction where the processor has it."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector, name = arguments[0].type, f"llvm.fmuladd.v{total.count}f{total.dtype.bitwidth}"
        fused = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, [vector] * 3), name)
        return builder.call(fused, [arguments[1], arguments[1], arguments[0]])

    return total(total, term), generate


@intrinsic
def where(_typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As numpy's. `otherwise` is lanes."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(arguments[0], _as_lanes(context, builder, arguments[1], chosen, otherwise), arguments[2])

    return otherwise(mask, chosen, otherwise), generate


@intrinsic
def summed(_typing: Any, lanes: Any) -> Any:
    """The sum of the lanes, by halves. Their count is a power of two."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        value = arguments[0]
        while half := value.type.count // 2:
            picks = [ir.VectorType(cgutils.int32_t, half)(list(range(first, first + half))) for first in (0, half)]
            value = builder.fadd(*(builder.shuffle_vector(value, value, pick) for pick in picks))
        return builder.extract_element(value, cgutils.int32_t(0))

    return lanes.dtype(lanes), generate


@intrinsic
def as_bits(_typing: Any, mask: Any) -> Any:
    """A mask of 64 lanes as an integer, lane 0 in the lowest bit. `bits &= bits - 1` clears the lowest one set."""
    return types.int64(mask), lambda _context, builder, _, given: builder.bitcast(given[0], ir.IntType(64))


@intrinsic
def lowest_bit(_typing: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set."""
    return types.int64(bits), lambda _context, builder, _, given: builder.cttz(given[0], cgutils.true_bit)


@intrinsic
def bit_pattern(_typing: Any, value: Any) -> Any:
    """A double's 64 bits as an unsigned integer."""
    return types.uint64(value), lambda _context, builder, _, given: builder.bitcast(given[0], ir.IntType(64))
