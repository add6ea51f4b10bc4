// In WGSL it is memory that is atomic, and not the access. This finds which memory must be.
import { unsupported } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { hasDecoration } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { term } from "../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import type { Opcode } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import {
  atomicOf,
  BOOL,
  childType,
  F32,
  I32,
  isScalar,
  Member,
  structOf,
  type Type,
  TypeKind,
  U32,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { isCoherent } from "../text/passes/memory-qualifiers.js";
import {
  type Atomics,
  SAME,
  type Stored,
  StoredAs,
  type StoredForm,
} from "../text/passes/stored-forms.js";

const FUNCTIONS: Partial<Record<Opcode, string>> = {
  [Op.AtomicLoad]: "atomicLoad",
  [Op.AtomicStore]: "atomicStore",
  [Op.AtomicExchange]: "atomicExchange",
  [Op.AtomicIAdd]: "atomicAdd",
  [Op.AtomicISub]: "atomicSub",
  [Op.AtomicSMin]: "atomicMin",
  [Op.AtomicUMin]: "atomicMin",
  [Op.AtomicSMax]: "atomicMax",
  [Op.AtomicUMax]: "atomicMax",
  [Op.AtomicAnd]: "atomicAnd",
  [Op.AtomicOr]: "atomicOr",
  [Op.AtomicXor]: "atomicXor",
};

function atomicsAt<Key>(level: Map<Key, Atomics>, key: Key): Atomics {
  let atomics = level.get(key);
  if (!atomics) level.set(key, (atomics = { members: new Map(), scalar: undefined }));
  return atomics;
}

/** Undefined if nothing in the type is coherent and 32 bits wide. */
function coherentIn(type: Type, isInCoherent: boolean): Atomics | undefined {
  const { kind, members, scalar } = withoutArrays(type);
  if (kind !== TypeKind.Struct)
    return isInCoherent && scalar.width === 32
      ? { members: new Map(), scalar: scalar === F32 ? U32 : scalar }
      : undefined;
  const found = new Map<number, Atomics>();
  members.forEach((member, i) => {
    const inner =
      !hasDecoration(member, Decoration.NonWritable) &&
      coherentIn(member.type, isInCoherent || isCoherent(member));
    if (inner) found.set(i, inner);
  });
  return found.size > 0 ? { members: found, scalar: undefined } : undefined;
}

/** Only an atomic access of WGSL's sees what other workgroups write, or is sure to be made at all. */
export function findCoherent(used: readonly Instruction[]): Map<Instruction, Atomics> {
  const found = new Map<Instruction, Atomics>();
  for (const variable of used) {
    const { storage, element } = variable.type;
    const isWritable =
      storage === StorageClass.StorageBuffer && !hasDecoration(variable, Decoration.NonWritable);
    const atomics =
      isWritable &&
      [variable, ...element.members].some(isCoherent) &&
      coherentIn(element, isCoherent(variable));
    if (atomics) found.set(variable, atomics);
  }
  return found;
}

/** Adds the memory of atomic operations to `found`, by variable. */
export function findAtomics(module: Module, found: Map<Instruction, Atomics>): void {
  walkModule(module, ({ op, operands, position }) => {
    if (!has(op, OpTrait.Atomic)) return;
    const root = rootOf(operands[0]);
    const { storage } = root.type;
    if (storage !== StorageClass.StorageBuffer && storage !== StorageClass.Workgroup) {
      unsupported("WebGPU has atomics only in storage buffers and workgroup memory", position);
    }
    let atomics = atomicsAt(found, root);
    let type = root.type.element;
    for (const index of indicesOf(operands[0])) {
      if (type.kind === TypeKind.Struct) atomics = atomicsAt(atomics.members, numberOf(index));
      type = childType(type, numberOf(index));
    }
    if (type.kind !== TypeKind.Int) unsupported("WebGPU has no atomics on floats", position);
    atomics.scalar ??= type;
    // A minimum or a maximum takes its sign from the memory's type.
    if (op === Op.AtomicSMin || op === Op.AtomicSMax) atomics.scalar = I32;
    if (op === Op.AtomicUMin || op === Op.AtomicUMax) atomics.scalar = U32;
  });
}

/** For workgroup memory, which has no layout. */
export function withAtomics(
  module: Module,
  type: Type,
  atomics: Atomics | undefined,
): Pick<Stored, "type" | "form"> {
  if (!atomics) return { type, form: SAME };
  if (isScalar(type))
    return { type: atomicOf(atomics.scalar as Type), form: { kind: StoredAs.Atomic } };
  if (type.kind !== TypeKind.Struct) {
    const { type: element, form: inner } = withAtomics(module, type.element, atomics);
    return {
      type: module.arrayLike(type, element, 0),
      form: { kind: StoredAs.Elements, inner },
    };
  }
  const stored = type.members.map((member, i) =>
    withAtomics(module, member.type, atomics.members.get(i)),
  );
  const parts = stored.map(({ form: inner }, index): StoredForm => ({
    kind: StoredAs.Field,
    index,
    inner,
  }));
  const struct = structOf(
    type.name,
    type.members.map((member, i) => member.withType(stored[i].type)),
  );
  return { type: struct, form: { kind: StoredAs.Parts, parts } };
}

/** Far more than an exchange fails for no reason. */
const MAX_TRIES = 1024;

/** WGSL's exchange may fail for no reason, and must then be tried again. */
function compareExchange(
  builder: Builder,
  pointer: Instruction,
  value: Instruction,
  expected: Instruction,
): Instruction {
  const { type } = value;
  const outcome = structOf("__exchange", [
    new Member("old_value", type, NOWHERE),
    new Member("exchanged", BOOL, NOWHERE),
  ]);
  const original = builder.variable("original", type);
  const isFragment = builder.module.entryPoints.some(({ stage }) => stage === "fragment");
  const tries = isFragment && builder.variable("tries", U32, builder.module.uint(0));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    const args = [pointer, expected, value];
    const attempt = intrinsic(
      builder,
      "atomicCompareExchangeWeak",
      outcome,
      args,
      Effect.Reads | Effect.Writes,
    );
    attempt.name = "attempt";
    builder.store(original, builder.extract(attempt, 0));
    const differs = builder.emit(Op.INotEqual, BOOL, [builder.load(original), expected]);
    const isDone = builder.emit(Op.LogicalOr, BOOL, [builder.extract(attempt, 1), differs]);
    builder.breakUnless(builder.emit(Op.LogicalNot, BOOL, [isDone]), loop);
    // A helper invocation's exchange never succeeds.
    if (!tries) return;
    builder.store(tries, term(builder, builder.load(tries)).plus(1).value);
    builder.breakUnless(term(builder, builder.load(tries)).lt(MAX_TRIES).value, loop);
  });
  return builder.load(original);
}

/** `pointer` is to the `atomic<T>` that holds the first operand. */
export function lowerAtomic(
  builder: Builder,
  { op, type, operands }: Instruction,
  pointer: Instruction,
): Instruction {
  const integer = pointer.type.element.element;
  const name = FUNCTIONS[op];
  const values = operands.slice(name ? 3 : 4).map((value) => castTo(builder, value, integer));
  if (!name) return castTo(builder, compareExchange(builder, pointer, values[0], values[1]), type);
  const effect = op === Op.AtomicLoad ? Effect.Reads : Effect.Reads | Effect.Writes;
  const result = intrinsic(
    builder,
    name,
    type === VOID ? VOID : integer,
    [pointer, ...values],
    effect,
  );
  return castTo(builder, result, type);
}
