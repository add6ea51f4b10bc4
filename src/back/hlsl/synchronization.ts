// Atomic operations and barriers.

import { Builder } from "../../ir/builder.js";
import { castTo, typeWithSign } from "../../ir/emit/casts.js";
import { term } from "../../ir/emit/term.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import { F32, I32, Type, TypeKind, U32, VOID } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { MemorySemantics, Op, Scope, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { callWithOutputs } from "../text/passes/output-arguments.js";
import { HlslContext } from "./context.js";
import { hlslTypeName } from "./types.js";

const INTERLOCKED: Partial<Record<Opcode, string>> = {
  [Op.AtomicLoad]: "Or",
  [Op.AtomicStore]: "Exchange",
  [Op.AtomicExchange]: "Exchange",
  [Op.AtomicCompareExchange]: "CompareExchange",
  [Op.AtomicIAdd]: "Add",
  [Op.AtomicISub]: "Add",
  [Op.AtomicSMin]: "Min",
  [Op.AtomicUMin]: "Min",
  [Op.AtomicSMax]: "Max",
  [Op.AtomicUMax]: "Max",
  [Op.AtomicAnd]: "And",
  [Op.AtomicOr]: "Or",
  [Op.AtomicXor]: "Xor",
};

/** Direct3D can only exchange floats, so these repeat until an exchange succeeds. */
const ON_FLOATS: Partial<Record<Opcode, Opcode>> = {
  [Op.AtomicFAddEXT]: Op.FAdd,
  [Op.AtomicFMinEXT]: Std.FMin,
  [Op.AtomicFMaxEXT]: Std.FMax,
};

const ORDERS_BOTH = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;

/** The atomic operations whose result anything reads. */
export function usedAtomics({ module, scan }: HlslContext): Set<Instruction> {
  const used = new Set<Instruction>();
  if (!(scan.traits & OpTrait.Atomic)) return used;
  walkModule(module, (each) => {
    if (each.name && has(each.op, OpTrait.Atomic)) used.add(each);
    for (const operand of each.operands) if (has(operand.op, OpTrait.Atomic)) used.add(operand);
  });
  return used;
}

function emitBarrier(
  { entry }: HlslContext,
  builder: Builder,
  semantics: number,
  waits: boolean,
): void {
  const isDevice = semantics & (MemorySemantics.UniformMemory | MemorySemantics.ImageMemory);
  const isShared = semantics & MemorySemantics.WorkgroupMemory && entry.workgroupSize;
  if (!isDevice && !isShared && !waits) return;
  const reach = !isDevice ? "Group" : isShared ? "All" : "Device";
  intrinsic(
    builder,
    `${reach}MemoryBarrier${waits ? "WithGroupSync" : ""}`,
    VOID,
    [],
    Effect.Anything,
  );
}

export function lowerBarrier(
  context: HlslContext,
  builder: Builder,
  { op, operands }: Instruction,
): null {
  // The lanes of a wave need no waiting for one another.
  const waits = op === Op.ControlBarrier && numberOf(operands[0]) !== Scope.Subgroup;
  emitBarrier(context, builder, numberOf(operands[operands.length - 1]) || 0, waits);
  return null;
}

function interlocked(
  builder: Builder,
  name: string,
  type: Type,
  target: readonly Instruction[],
  values: readonly Instruction[],
  givesResult = true,
): Instruction {
  // A buffer of bytes has methods, whose names tell the type.
  const isMethod = target.length > 1;
  const kind = type === F32 && name === "Exchange" ? "Float" : type.width === 64 ? "64" : "";
  const callee = isMethod ? `.Interlocked${name}${kind}` : `Interlocked${name}`;
  const outputs = givesResult ? [["original", type] as const] : [];
  return callWithOutputs(builder, callee, VOID, [...target, ...values], outputs).at(
    -1,
  ) as Instruction;
}

function changeFloat(
  builder: Builder,
  { op, operands }: Instruction,
  target: readonly Instruction[],
): Instruction {
  const exchange = (expected: Instruction, wanted: Instruction): Instruction =>
    interlocked(builder, "CompareExchangeFloatBitwise", F32, target, [expected, wanted]);
  const zero = builder.module.filled(F32, 0);
  if (op === Op.AtomicLoad) return exchange(zero, zero);
  // The first trip only guesses, and learns from its failure what the memory holds.
  const seen = builder.variable("seen", F32, zero);
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    const expected = term(builder, builder.load(seen)).named("expected");
    builder.store(
      seen,
      exchange(expected.value, expected.call(ON_FLOATS[op] as Opcode, operands[3]).value),
    );
    builder.breakUnless(term(builder, builder.load(seen)).as(U32).ne(expected.as(U32)).value, loop);
  });
  return builder.load(seen);
}

/** `target` is a pointer, or a buffer of bytes and an address. */
export function lowerAtomic(
  context: HlslContext,
  builder: Builder,
  atomic: Instruction,
  target: readonly Instruction[],
  isUsed: boolean,
): Instruction {
  const { op, type, operands, position } = atomic;
  const declared = operands[0].type.element;
  const { kind, width } = declared;
  if (width !== 32 && (kind !== TypeKind.Int || width !== 64))
    context.refuse(`atomics on ${hlslTypeName(declared)}`, position);
  if (declared !== U32 && declared !== I32)
    context.need(66, `atomics on ${hlslTypeName(declared)}`, position);

  const semantics = numberOf(operands[2]) || 0;
  if (semantics & (ORDERS_BOTH | MemorySemantics.Release))
    emitBarrier(context, builder, semantics, false);
  const name = INTERLOCKED[op];
  let result: Instruction;
  if (!name || (declared === F32 && op === Op.AtomicLoad)) {
    result = changeFloat(builder, atomic, target);
  } else {
    // In a buffer of bytes, the value's sign is all that tells how to order.
    const ordersSigned = op === Op.AtomicSMin || op === Op.AtomicSMax;
    const stored = target.length > 1 ? typeWithSign(declared, ordersSigned) : declared;
    const values = operands
      .slice(op === Op.AtomicCompareExchange ? 4 : 3)
      .map((value) => term(builder, castTo(builder, value, stored)))
      .map((value) => (op === Op.AtomicISub ? value.negated() : value).value)
      .reverse();
    if (op === Op.AtomicLoad) values.push(builder.module.filled(stored, 0));
    result = interlocked(
      builder,
      name,
      stored,
      target,
      values,
      isUsed || name.endsWith("Exchange"),
    );
  }
  if (semantics & (ORDERS_BOTH | MemorySemantics.Acquire))
    emitBarrier(context, builder, semantics, false);
  return isUsed ? castTo(builder, result, type) : result;
}
