// Splits a local struct or array that is only indexed by constants into one variable for each part.
import { hasDecoration } from "../ir/annotations.js";
import type { Builder } from "../ir/builder.js";
import { bodyOf, Flag, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { isAccessChain } from "../ir/pointers.js";
import { childCount, childType, containsType, isOpaque, type Type, TypeKind } from "../ir/types.js";
import { rewrite, walk } from "../ir/walk.js";
import { Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { constantIndex } from "./shared/constants.js";
import { isPlainAccess } from "./shared/memory.js";

/** Each load or store of a whole variable becomes one for each part. This bounds their number. */
const MAX_PART_COPIES = 512;

class Aggregate {
  /** The parts that an access chain names, and then the variable of each. */
  readonly parts = new Map<number, Instruction | undefined>();
  wholeLoads = 0;
  wholeStores = 0;

  constructor(readonly type: Type) {}

  isWorthSplitting(): boolean {
    const { type, parts, wholeLoads, wholeStores } = this;
    // No target can keep a resource in a local, so these are split at any cost.
    if (containsType(type, isResource)) return true;
    const count = wholeLoads > 0 ? childCount(type) : parts.size;
    return parts.size > 0 && (wholeLoads + wholeStores) * count <= MAX_PART_COPIES;
  }
}

const isResource = (type: Type): boolean =>
  isOpaque(type) ||
  (type.kind === TypeKind.Pointer && type.storage !== StorageClass.PhysicalStorageBuffer);

const isAggregate = (type: Type): boolean =>
  (type.kind === TypeKind.Struct || type.kind === TypeKind.Array) &&
  childCount(type) > 0 &&
  !type.countValue;

/** Notes a use of the variable as a first operand, and gives whether it allows splitting. */
function noteUse(aggregate: Aggregate, use: Instruction): boolean {
  const { op, operands } = use;
  if (isAccessChain(use)) {
    const index = operands.length > 1 ? constantIndex(operands[1], aggregate.type) : -1;
    aggregate.parts.set(index, undefined);
    return index >= 0;
  }
  if (op === Op.Load) aggregate.wholeLoads++;
  else if (op === Op.Store) aggregate.wholeStores++;
  else return false;
  return isPlainAccess(use);
}

function findAggregates(fn: Instruction): Map<Instruction, Aggregate> {
  const aggregates = new Map<Instruction, Aggregate>();
  walk(bodyOf(fn), (instruction) => {
    const { op, type, operands } = instruction;
    if (op === Op.Variable && isAggregate(type.element)) {
      aggregates.set(instruction, new Aggregate(type.element));
    }
    if (aggregates.size === 0) return;
    for (let i = 0; i < operands.length; i++) {
      const aggregate = operands[i].op === Op.Variable && aggregates.get(operands[i]);
      if (aggregate && (i > 0 || !noteUse(aggregate, instruction))) aggregates.delete(operands[i]);
    }
  });
  for (const [variable, aggregate] of aggregates) {
    if (!aggregate.isWorthSplitting()) aggregates.delete(variable);
  }
  return aggregates;
}

function declareParts(builder: Builder, variable: Instruction, aggregate: Aggregate): void {
  const { type, parts } = aggregate;
  const initializer = variable.operands.at(0);
  if (aggregate.wholeLoads > 0) for (let i = 0; i < childCount(type); i++) parts.set(i, undefined);
  for (const index of parts.keys()) {
    const member = type.members.at(index);
    const name = variable.name && `${variable.name}_${member?.name || index}`;
    const value = initializer && builder.extract(initializer, index);
    const part = builder.variable(name, childType(type, index), value);
    part.flags = variable.flags;
    part.annotations = variable.annotations;
    if (member && hasDecoration(member, Decoration.RelaxedPrecision)) part.flags |= Flag.Relaxed;
    parts.set(index, part);
  }
}

function splitUse(
  builder: Builder,
  use: Instruction,
  { type, parts }: Aggregate,
): Instruction | null | undefined {
  const { op, operands, flags } = use;
  const partAt = (index: number): Instruction => parts.get(index) as Instruction;
  if (op === Op.Store) {
    for (const i of parts.keys()) builder.store(partAt(i), builder.extract(operands[1], i));
    return null;
  }
  if (op === Op.Load) {
    const values = Array.from({ length: childCount(type) }, (_, i) => builder.load(partAt(i)));
    for (const value of values) value.flags = flags;
    return builder.construct(type, values);
  }
  const part = partAt(constantIndex(operands[1], type));
  if (operands.length === 2) return part;
  use.operands = [part, ...operands.slice(2)];
  return undefined;
}

/** Splits one level, and gives whether there was anything to split. */
function splitLevel(module: Module, fn: Instruction): boolean {
  const aggregates = findAggregates(fn);
  if (aggregates.size === 0) return false;
  rewrite(module, fn, (instruction, builder) => {
    const variable = instruction.op === Op.Variable ? instruction : instruction.operands.at(0);
    const aggregate = variable?.op === Op.Variable && aggregates.get(variable);
    if (!aggregate) return undefined;
    if (variable !== instruction) return splitUse(builder, instruction, aggregate);
    declareParts(builder, variable, aggregate);
    return null;
  });
  return true;
}

export function splitAggregates(module: Module): boolean {
  let isChanged = false;
  for (const fn of module.functions) while (splitLevel(module, fn)) isChanged = true;
  return isChanged;
}
