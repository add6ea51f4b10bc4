// Counting, packing and reinterpreting bits.
import { F32, F64, floatType, I32, intType, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import {
  AND,
  convert,
  LESS,
  NOT_EQUAL,
  OR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  XOR,
} from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Typed } from "../state/typed.js";
import { Form, isBool, isFloat } from "../state/types.js";
import { byRows } from "../values/conversions.js";
import type { Call, Handler, Row } from "./call.js";
import { Domain, type Formula, formula, generic, Maths, meet } from "./generic.js";

/** `asfloat` and its like. */
const reinterpret =
  (name: string): Handler =>
  (call) => {
    const { c, tree } = call;
    call.expectCount(1);
    const to = c.types.named(name);
    if (isBool(call.args[0].type)) call.yieldToRival();
    let from = meet(call, Domain.Number);
    if (from.scalar.ir.width !== to.ir.width) {
      const isExact = call.args[0].literal === undefined && from.scalar.ir.width === 64;
      if (isExact) call.refuse(`it takes ${to.ir.width}-bit numbers`);
      from = c.types.withScalar(
        from,
        c.types.scalarFor(
          isFloat(from) ? floatType(to.ir.width) : intType(to.ir.width, from.scalar.ir.signed),
        ),
      );
    }
    const type = c.types.withScalar(from, to);
    return call.finish(
      type,
      byRows(c, type, [call.value(0, from)], ([x], row) =>
        x.type === row ? x : tree.operation(Op.Bitcast, row, [x]),
      ),
    );
  };

const wordsOf = (m: Maths, wide: Expression): Expression =>
  m.to(vectorOf(U32, 2), Op.Bitcast, wide);
const wordOfDouble = (index: number): Formula =>
  formula((m, x) => m.byLanes([x], (lane) => m.tree.part(wordsOf(m, lane), index)));

/** Vulkan's bit instructions take 32 bits. `join` makes the answer for 64 from those of the halves. */
function counting(
  count: (m: Maths, x: Expression) => Expression,
  join: (m: Maths, low: Expression, high: Expression) => Expression,
): Formula {
  return formula((m, x) => {
    const { tree } = m;
    const { width, signed } = x.type.scalar;
    if (width < 64) return m.convert(count(m, m.convert(x, intType(32, signed))));
    return m.byLanes([x], (lane) =>
      tree.bind(count(m, wordsOf(m, lane)), (both) =>
        join(m, tree.part(both, 0), tree.part(both, 1)),
      ),
    );
  });
}

const NONE_FOUND = 0xffffffff;
const found = (m: Maths, bit: Expression): Expression => m.compare(NOT_EQUAL, bit, NONE_FOUND);

/** The same bits, with no sign to extend. */
const unsigned =
  (inner: Formula): Formula =>
  ([x], type, call) =>
    inner([convert(call.tree, x, intType(x.type.scalar.width, false))], type, call);

/** In a negative number, the highest bit that counts is the highest 0. */
const firstBitHigh: Formula = ([x], type, call) => {
  const m = new Maths(call.tree, type);
  const { width, signed } = x.type.scalar;
  const magnitude = signed && width === 64 ? m.binary(XOR, x, m.binary(SHIFT_RIGHT, x, 63)) : x;
  const find = counting(
    (m, bits) => m.of(bits.type.scalar.signed ? Std.FindSMsb : Std.FindUMsb, bits),
    (m, low, high) => m.select(found(m, high), m.add(high, 32), low),
  );
  return find([call.steps.hold(magnitude)], type, call);
};

function reverseBits(m: Maths, x: Expression): Expression {
  const { width } = x.type.scalar;
  if (width === 32) return m.of(Op.BitReverse, x);
  if (width === 16)
    return m.convert(m.binary(SHIFT_RIGHT, m.of(Op.BitReverse, m.convert(x, U32)), 16));
  return m.byLanes([x], (lane) =>
    m.to(lane.type, Op.Bitcast, m.tree.swizzle(m.of(Op.BitReverse, wordsOf(m, lane)), [1, 0])),
  );
}

/** The four bytes of a word, extended to 32 bits. */
function bytesOf(m: Maths, word: Expression, signed: boolean): Expression {
  const lanes = m.tree.splat(m.convert(word, intType(32, signed)), 4);
  return m.binary(
    SHIFT_RIGHT,
    m.binary(SHIFT_LEFT, lanes, m.tree.constant(vectorOf(U32, 4), [24, 16, 8, 0])),
    m.tree.uint(24),
  );
}

function sumOf(m: Maths, vector: Expression, start?: Expression): Expression {
  return m.tree.bind(vector, (held) =>
    [0, 1, 2, 3]
      .map((i) => m.tree.part(held, i))
      .concat(start ?? [])
      .reduce((sum, each) => m.add(sum, each)),
  );
}

const pack = (low?: number, high = 0): Formula =>
  formula((m, x) => {
    const bytes = m.binary(
      AND,
      m.convert(low === undefined ? x : m.of(Std.SClamp, x, low, high), U32),
      0xff,
    );
    return sumOf(m, m.binary(SHIFT_LEFT, bytes, m.tree.constant(bytes.type, [0, 8, 16, 24])));
  });

const unpack = (signed: boolean): Formula =>
  formula((m, word) => m.convert(bytesOf(m, word, signed)));

const packedDot = (signed: boolean): Formula =>
  formula((m, a, b, sum) => sumOf(m, m.times(bytesOf(m, a, signed), bytesOf(m, b, signed)), sum));

/** Sums of absolute differences, at four offsets in the source, over the reference's bytes that are not 0. */
function msad4(m: Maths, reference: Expression, source: Expression, sums: Expression): Expression {
  const { tree } = m;
  const [low, high] = [tree.part(source, 0), tree.part(source, 1)];
  const wanted = m.convert(bytesOf(m, reference, false), I32);
  const lanes = [0, 8, 16, 24].map((shift, i) => {
    const word =
      shift === 0
        ? low
        : m.binary(OR, m.binary(SHIFT_RIGHT, low, shift), m.binary(SHIFT_LEFT, high, 32 - shift));
    const distance = m.of(Std.SAbs, m.subtract(wanted, m.convert(bytesOf(m, word, false), I32)));
    return sumOf(
      m,
      m.convert(m.select(m.compare(NOT_EQUAL, wanted, 0), distance, 0), U32),
      tree.part(sums, i),
    );
  });
  return tree.construct(m.result, lanes);
}

/** Each pair of components is one number, with its low half first. */
function addUint64(call: Call): Typed {
  const { tree } = call;
  call.expectCount(2);
  const type = call.c.types.withScalar(meet(call, Domain.Integer), call.c.types.uint);
  if (type.form !== Form.Vector || type.size % 2 !== 0) call.refuse("it takes uint2 or uint4");
  const m = new Maths(tree, type.ir);
  const first = call.value(0, type);
  const sum = call.steps.hold(m.add(first, call.value(1, type)));
  const carries = Array.from({ length: type.size }, (_, i) =>
    i % 2 === 0
      ? tree.uint(0)
      : m.convert(m.compare(LESS, tree.part(sum, i - 1), tree.part(first, i - 1))),
  );
  return call.finish(type, m.add(sum, tree.construct(type.ir, carries)));
}

export function bitRows(): Row[] {
  const splitDouble = generic(
    Domain.Float,
    "void (doubleT, out uintT, out uintT)",
    undefined,
    wordOfDouble(0),
    wordOfDouble(1),
  );
  const pair = (m: Maths, low: Expression, high: Expression): Expression =>
    m.tree.construct(vectorOf(low.type, 2), [low, high]);
  return [
    ["asfloat", reinterpret("float")],
    ["asint", reinterpret("int")],
    ["asuint", (call) => (call.args.length === 3 ? splitDouble : reinterpret("uint"))(call)],
    ["asfloat16", reinterpret("float16_t")],
    ["asint16", reinterpret("int16_t")],
    ["asuint16", reinterpret("uint16_t")],
    [
      "asdouble",
      generic(
        Domain.Integer,
        "doubleT (uintT, uintT)",
        formula((m, ...words) =>
          m.byLanes(words, (low, high) => m.to(F64, Op.Bitcast, pair(m, low, high))),
        ),
      ),
    ],
    [
      "f16tof32",
      generic(
        Domain.Number,
        "floatT (uintT)",
        formula((m, x) =>
          m.byLanes([x], (bits) =>
            m.tree.part(m.to(vectorOf(F32, 2), Std.UnpackHalf2x16, bits), 0),
          ),
        ),
      ),
    ],
    [
      "f32tof16",
      generic(
        Domain.Number,
        "uintT (floatT)",
        formula((m, x) =>
          m.byLanes([x], (lane) =>
            m.to(U32, Std.PackHalf2x16, pair(m, lane, m.tree.filled(F32, 0))),
          ),
        ),
      ),
    ],
    [
      "countbits",
      generic(
        Domain.Integer,
        "uintT (T)",
        unsigned(
          counting(
            (m, x) => m.of(Op.BitCount, x),
            (m, low, high) => m.add(low, high),
          ),
        ),
      ),
    ],
    [
      "firstbitlow",
      generic(
        Domain.Integer,
        "uintT (T)",
        unsigned(
          counting(
            (m, x) => m.of(Std.FindILsb, x),
            (m, low, high) => m.select(found(m, low), low, m.binary(OR, high, 32)),
          ),
        ),
      ),
    ],
    ["firstbithigh", generic(Domain.Integer, "uintT (T)", firstBitHigh)],
    ["reversebits", generic(Domain.Integer, "T (T)", formula(reverseBits))],
    ["pack_u8", generic(Domain.Integer, "uint8_t4_packed (int4)", pack())],
    ["pack_s8", generic(Domain.Integer, "int8_t4_packed (int4)", pack())],
    ["pack_clamp_u8", generic(Domain.Integer, "uint8_t4_packed (int4)", pack(0, 255))],
    ["pack_clamp_s8", generic(Domain.Integer, "int8_t4_packed (int4)", pack(-128, 127))],
    ["unpack_u8u32", generic(Domain.Integer, "uint4 (uint)", unpack(false))],
    ["unpack_s8s32", generic(Domain.Integer, "int4 (uint)", unpack(true))],
    ["unpack_u8u16", generic(Domain.Integer, "uint16_t4 (uint)", unpack(false))],
    ["unpack_s8s16", generic(Domain.Integer, "int16_t4 (uint)", unpack(true))],
    ["dot4add_u8packed", generic(Domain.Integer, "uint (uint, uint, uint)", packedDot(false))],
    ["dot4add_i8packed", generic(Domain.Integer, "int (uint, uint, int)", packedDot(true))],
    ["AddUint64", addUint64],
    ["msad4", generic(Domain.Integer, "uint4 (uint, uint2, uint4)", formula(msad4))],
  ];
}
