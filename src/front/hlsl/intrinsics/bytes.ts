// The methods of byte-address buffers.
import {
  BOOL,
  F16,
  F32,
  I64,
  isScalar,
  type Type,
  TypeKind,
  U16,
  U32,
  U64,
  vectorOf,
} from "../../../ir/types.js";
import { Op, Scope, Std } from "../../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import { AND, componentWise, MULTIPLY, SHIFT_LEFT, SHIFT_RIGHT } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { Typed } from "../state/typed.js";
import { Form, hasRows, type HlslType } from "../state/types.js";
import { redeem } from "../values/tickets.js";
import { held, lengthOf, refuseStatus, whyReadOnly } from "./buffers.js";
import { type Call, type MethodRow, noSuchMethod } from "./call.js";
import { Maths } from "./generic.js";
import { atomic, ATOMICS, finishAtomic } from "./memory.js";

/** The scalars at a byte address. */
class Bytes {
  private readonly m: Maths;
  private readonly buffer: Typed;
  private readonly address: Expression;
  private readonly firstWord: Expression;

  constructor(
    private readonly call: Call,
    buffer: Typed,
  ) {
    this.m = new Maths(call.tree, U32);
    this.buffer = held(call, buffer);
    this.address = call.value(0, "uint");
    this.firstWord = call.steps.hold(this.m.binary(SHIFT_RIGHT, this.address, 2));
  }

  word(offset: number): Expression {
    return this.at(offset === 0 ? this.firstWord : this.m.add(this.firstWord, offset / 4));
  }

  read(offset: number, scalar: Type): Expression {
    const { m } = this;
    const as = (bits: Expression): Expression =>
      bits.type === scalar ? bits : m.to(scalar, Op.Bitcast, bits);
    if (scalar === BOOL) return m.convert(this.word(offset), BOOL);
    if (scalar.width === 32) return as(this.word(offset));
    if (scalar.width === 64)
      return as(m.tree.construct(vectorOf(U32, 2), [this.word(offset), this.word(offset + 4)]));
    const { word, shift } = this.half(offset);
    const bits = m.binary(SHIFT_RIGHT, word, shift);
    return scalar === F16
      ? m.convert(m.tree.part(m.to(vectorOf(F32, 2), Std.UnpackHalf2x16, bits), 0), F16)
      : m.convert(bits, scalar);
  }

  write(offset: number, value: Expression): void {
    const {
      m,
      call: { tree, steps },
    } = this;
    const { type } = value;
    if (type.width === 64) {
      const words = steps.hold(m.to(vectorOf(U32, 2), Op.Bitcast, value));
      for (const i of [0, 1]) this.write(offset + 4 * i, tree.part(words, i));
    } else if (type.width === 16) {
      // Another thread may be writing the other half of the word.
      const { word, shift } = this.half(offset);
      const bits = m.convert(type === U16 ? value : m.to(U16, Op.Bitcast, value));
      const change = (op: Op, by: Expression): void =>
        steps.run(atomic(tree, op, U32, tree.address(word), Scope.Device, [by]));
      change(Op.AtomicAnd, m.of(Op.Not, m.binary(SHIFT_LEFT, tree.uint(0xffff), shift)));
      change(Op.AtomicOr, m.binary(SHIFT_LEFT, bits, shift));
    } else {
      steps.run(
        tree.assign(
          this.word(offset),
          type.kind === TypeKind.Float ? m.to(U32, Op.Bitcast, value) : m.convert(value),
        ),
      );
    }
  }

  private at(index: Expression): Expression {
    const { c, tree } = this.call;
    return tree.index(tree.member(redeem(c, this.buffer), 0), index);
  }

  private half(offset: number): { word: Expression; shift: Expression } {
    const {
      m,
      call: { steps },
    } = this;
    const address = steps.hold(m.add(this.address, offset));
    return {
      word: this.at(m.binary(SHIFT_RIGHT, address, 2)),
      shift: steps.hold(m.times(m.binary(AND, address, 2), 8)),
    };
  }
}

/** Matrices lie column by column, as in DXC, so a row's offset is that of its first scalar. */
function partsOf(c: Context, type: HlslType): { type: HlslType; offset: number }[] {
  const placed = c.layouts.packed(type).type;
  if (type.form === Form.Struct) {
    return placed.members.map((member, i) => {
      const field = type.fields.find(({ index, bits }) => index === i && !bits);
      const part = field?.stored ?? field?.type ?? c.types.scalarFor(member.type);
      return { type: part, offset: member.offset };
    });
  }
  const part =
    type.form === Form.Array
      ? type.element
      : hasRows(type)
        ? c.types.vector(type.scalar, type.columns)
        : type.scalar;
  return Array.from({ length: type.ir.count }, (_, i) => ({
    type: part,
    offset: i * (type.form === Form.Array ? placed.stride : (type.scalar.ir.width || 32) / 8),
  }));
}

/** Calls `leaf` with each scalar's offset and its path, and joins what it gives. */
function overScalars<T>(
  c: Context,
  type: HlslType,
  offset: number,
  path: number[],
  leaf: (offset: number, scalar: Type, path: number[]) => T,
  join: (type: Type, parts: T[]) => T,
  spacing = 1,
): T {
  if (isScalar(type.ir)) return leaf(offset, type.ir, path);
  const parts = partsOf(c, type).map((part, i) =>
    overScalars(
      c,
      part.type,
      offset + part.offset * spacing,
      [...path, i],
      leaf,
      join,
      hasRows(type) ? type.rows : 1,
    ),
  );
  return join(type.ir, parts);
}

function accessedType(call: Call, fallback: HlslType): HlslType {
  const { c, name } = call;
  const count = Number(name.at(-1));
  const type = call.typeArgument ?? (count ? c.types.vector(c.types.uint, count) : fallback);
  if (type.form > Form.Struct || type.holdsResources || type.size > MAX_EXPANDED_SCALARS)
    call.refuse(`a buffer of bytes cannot hold ${type.name}`);
  return type;
}

function loadBytes(call: Call, buffer: Typed): Typed {
  const { c, tree } = call;
  refuseStatus(call);
  call.expectCount(1);
  const type = accessedType(call, c.types.uint);
  const bytes = new Bytes(call, buffer);
  return call.finish(
    type,
    overScalars(
      c,
      type,
      0,
      [],
      (offset, scalar) => bytes.read(offset, scalar),
      (ir, parts) => tree.construct(ir, parts),
    ),
  );
}

function storeBytes(call: Call, buffer: Typed): Typed {
  const { c, tree } = call;
  if (whyReadOnly(buffer)) noSuchMethod(call, buffer, "it is read-only");
  call.expectCount(2);
  const type = accessedType(call, call.args[1].type);
  const bytes = new Bytes(call, buffer);
  const value = call.value(1, type);
  overScalars(
    c,
    type,
    0,
    [],
    (offset, _, path) =>
      bytes.write(
        offset,
        path.reduce((whole, i) => tree.part(whole, i), value),
      ),
    () => undefined,
  );
  return call.done();
}

function interlockedBytes(call: Call, buffer: Typed): Typed {
  const { c, tree, name, args } = call;
  const { types } = c;
  if (whyReadOnly(buffer)) noSuchMethod(call, buffer, "it is read-only");
  call.expectCount(2, 4);
  const { type, literal } = args[1];
  // A literal has a sign only if it is negative.
  const isSigned = literal === undefined ? type.scalar.ir.signed : literal < 0;
  if (!name.endsWith("64")) {
    const word = tree.address(new Bytes(call, buffer).word(0));
    return finishAtomic(call, word, types.uint, Scope.Device, isSigned ? types.int : types.uint);
  }
  const index = componentWise(tree, SHIFT_RIGHT, call.converted(0, types.uint), tree.uint(3));
  const word = tree.address(tree.index(tree.member(redeem(c, buffer, "longs"), 0), index));
  const long = types.scalarFor(U64);
  return finishAtomic(call, word, long, Scope.Device, isSigned ? types.scalarFor(I64) : long);
}

function byteDimensions(call: Call, buffer: Typed): Typed {
  const { c, tree } = call;
  call.expectCount(1);
  call.output(0, c.types.uint, componentWise(tree, MULTIPLY, lengthOf(c, buffer), tree.uint(4)));
  return call.done();
}

export const byteMethods = (): MethodRow[] => [
  ["Load Load2 Load3 Load4", loadBytes],
  ["Store Store2 Store3 Store4", storeBytes],
  ["GetDimensions", byteDimensions],
  [Object.keys(ATOMICS).join(" ").replace(/\w+/g, "$& $&64"), interlockedBytes],
  [
    "InterlockedExchangeFloat InterlockedCompareStoreFloatBitwise InterlockedCompareExchangeFloatBitwise",
    interlockedBytes,
  ],
];
