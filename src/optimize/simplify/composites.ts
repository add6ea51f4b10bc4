// Looks through the instructions that only pack and unpack values. Vectors have more, in lanes.ts.
import { type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { has, OpTrait } from "../../ir/traits.js";
import { childCount, childType, isComposite, type Type, TypeKind } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { constantIndex } from "../shared/constants.js";
import { MAX_TRACE, rebuildVector, traceLane } from "./lanes.js";
import { become, type Outcome } from "./rule.js";

/** A longer composite is not listed part by part in the place of one insert. */
const MAX_REBUILT_PARTS = 16;

/** How many indices two paths begin with in common. Literals are interned. */
function sharedLength(a: readonly Instruction[], b: readonly Instruction[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

const typeAt = (type: Type, path: readonly Instruction[]): Type =>
  path.reduce((whole, index) => childType(whole, numberOf(index)), type);

/** A part of a constant, null or undefined composite, or of one that was built from its parts. */
function listedPart(module: Module, whole: Instruction, index: number): Instruction | undefined {
  const { op, type, operands } = whole;
  if (op === Op.ConstantNull) return module.null(childType(type, index));
  if (op === Op.Undef) return module.undefined(childType(type, index));
  const isListed = op === Op.Constant || op === Op.CompositeConstruct;
  return isListed && operands.length === childCount(type) ? operands[index] : undefined;
}

function simplifyExtract(module: Module, extract: Instruction): Outcome {
  let [whole] = extract.operands;
  let path = extract.operands.slice(1);
  for (let step = 0; step < MAX_TRACE && path.length > 0 && isComposite(whole.type); step++) {
    const { op, type, operands } = whole;
    if (type.kind === TypeKind.Vector && op !== Op.CompositeExtract) {
      const { scalar, vector, index } = traceLane(module, whole, numberOf(path[0]));
      if (scalar) return scalar;
      return become(extract, extract.op, [vector as Instruction, module.literal(index)]);
    }
    const part = listedPart(module, whole, numberOf(path[0]));
    if (part) {
      whole = part;
      path = path.slice(1);
    } else if (op === Op.CompositeInsert) {
      const written = operands.slice(2);
      const shared = sharedLength(written, path);
      if (shared === path.length && shared < written.length) break;
      whole = operands[shared === written.length ? 0 : 1];
      if (shared === written.length) path = path.slice(shared);
    } else if (op === Op.CompositeExtract) {
      whole = operands[0];
      path = operands.slice(1).concat(path);
    } else if (op === Op.CopyLogical && typeAt(operands[0].type, path) === extract.type) {
      whole = operands[0];
    } else {
      break;
    }
  }
  return path.length === 0 ? whole : become(extract, extract.op, [whole, ...path]);
}

/** The parts of the result of a chain of inserts, if each of them is a value at hand. */
function insertedParts(module: Module, insert: Instruction): Instruction[] | undefined {
  const count = childCount(insert.type);
  if (count > MAX_REBUILT_PARTS || insert.type.countValue) return undefined;
  const parts = new Array<Instruction | undefined>(count).fill(undefined);
  let whole = insert;
  for (let step = 0; step < MAX_TRACE; step++) {
    if (whole.op !== Op.CompositeInsert || whole.operands.length > 3) break;
    parts[numberOf(whole.operands[2])] ??= whole.operands[0];
    whole = whole.operands[1];
  }
  const all = parts.map((part, i) => part ?? listedPart(module, whole, i));
  return all.every((part) => part !== undefined) ? all : undefined;
}

function simplifyInsert(module: Module, insert: Instruction): Outcome {
  const [part, whole] = insert.operands;
  const path = insert.operands.slice(2);
  const hasPath = (indices: Instruction[]): boolean =>
    indices.length === path.length && sharedLength(indices, path) === path.length;
  const isPutBack = part.op === Op.CompositeExtract && part.operands[0] === whole;
  if (part.op === Op.Undef || (isPutBack && hasPath(part.operands.slice(1)))) return whole;
  if (whole.op === Op.CompositeInsert && hasPath(whole.operands.slice(2))) {
    return become(insert, insert.op, [part, whole.operands[1], ...path]);
  }
  if (insert.type.kind === TypeKind.Vector) return rebuildVector(module, insert);
  const parts = insertedParts(module, insert);
  return parts && become(insert, Op.CompositeConstruct, parts);
}

/** A composite that is built from all the parts of another, in order, is that other. */
function simplifyConstruct(module: Module, construct: Instruction): Outcome {
  const { type, operands } = construct;
  if (operands.every(({ op }) => op === Op.Constant) && !type.countValue) {
    const parts = operands.map((x) => (x.name ? module.constant(x.type, x.value as Value) : x));
    return module.composite(type, parts);
  }
  const source = operands[0].operands.slice(0, -1);
  const isPartOfSource = ({ op, operands: its }: Instruction, i: number): boolean =>
    op === Op.CompositeExtract &&
    its.length === source.length + 1 &&
    sharedLength(source, its) === source.length &&
    its[source.length].value === i;
  if (!operands.every(isPartOfSource)) return undefined;
  const [whole, ...path] = source;
  if (!isComposite(whole.type) || typeAt(whole.type, path) !== type) return undefined;
  return path.length === 0 ? whole : become(construct, Op.CompositeExtract, source);
}

export function simplifyComposite(module: Module, instruction: Instruction): Outcome {
  const { op, type, operands } = instruction;
  switch (op) {
    case Op.CompositeExtract:
      return simplifyExtract(module, instruction);
    case Op.CompositeInsert:
      return isComposite(type) ? simplifyInsert(module, instruction) : undefined;
    case Op.CompositeConstruct:
      if (!isComposite(type)) return undefined;
      if (type.kind !== TypeKind.Vector) return simplifyConstruct(module, instruction);
      return rebuildVector(module, instruction);
    case Op.VectorShuffle:
    case Ir.Splat:
      return rebuildVector(module, instruction);
    case Op.VectorExtractDynamic:
    case Ir.ExtractDynamic: {
      const at = constantIndex(operands[1], operands[0].type);
      if (at < 0) return undefined;
      return become(instruction, Op.CompositeExtract, [operands[0], module.literal(at)]);
    }
    case Op.VectorInsertDynamic: {
      const at = constantIndex(operands[2], type);
      if (at < 0) return undefined;
      const [whole, part] = operands;
      return become(instruction, Op.CompositeInsert, [part, whole, module.literal(at)]);
    }
    default:
      return undefined;
  }
}

export const onlyMovesParts = ({ op }: Instruction): boolean => has(op, OpTrait.MovesParts);
