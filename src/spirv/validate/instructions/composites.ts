import { Capability, Op } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { countsAgree, Form, type Type } from "../type.js";
import { checkLimit, reject, rejectOperand, rejectResult } from "../violation.js";
import type { Rules } from "./rules.js";

const MAX_INDEXES = 255;
const UNDEFINED_COMPONENT = 0xffffffff;

/** Whether a type has parts that are all of its `element` type. */
export const isUniformComposite = (type: Type): boolean =>
  type.form > Form.Scalar || type.isArray || type.op === Op.TypeNodePayloadArrayAMDX;

/** One operand for each part of the result type. */
export function checkConstituents(instruction: Instruction): void {
  const { type, length } = instruction;
  const isStruct = type.op === Op.TypeStruct;
  if (type.op === Op.TypeTensorARM) return;
  if (!isStruct && (!isUniformComposite(type) || type.op === Op.TypeRuntimeArray)) {
    rejectResult(instruction, "a vector, matrix, array or struct");
  }
  const count = type.form === Form.CooperativeMatrix ? 1 : type.count;
  if (length !== count && (isStruct || count !== 0)) {
    reject(instruction, `${type} takes ${count} constituents, not ${length}`);
  }
  for (let i = 0; i < length; i++) {
    const expected = isStruct ? type.members[i] : type.element;
    if (instruction.typeOf(i) !== expected) {
      rejectOperand(instruction, i, "constituent", `of type ${expected}`);
    }
  }
}

export function checkReplicate(instruction: Instruction): void {
  const { type } = instruction;
  const value = instruction.typeOf(0);
  const isFit =
    type.op === Op.TypeStruct
      ? type.members.every((member) => member === value)
      : type.op === Op.TypeTensorARM || (isUniformComposite(type) && type.element === value);
  if (!isFit) rejectResult(instruction, `a composite whose parts are all ${value}`);
}

function checkConstruct(instruction: Instruction): void {
  const { type, length } = instruction;
  if (type.form !== Form.Vector) return checkConstituents(instruction);
  if (
    length < 2 &&
    !instruction.module.has(Capability.LongVectorEXT) &&
    type.op === Op.TypeVector
  ) {
    reject(instruction, "a vector must be made of at least two constituents");
  }
  let total = 0;
  for (let i = 0; i < length; i++) {
    const part = instruction.typeOf(i);
    if (part.scalar !== type.scalar || part.form > Form.Vector) {
      rejectOperand(instruction, i, "constituent", `a scalar or vector of ${type.scalar}`);
    }
    total += part.count || NaN;
  }
  if (!countsAgree(total || 0, type.count)) {
    reject(instruction, `${type} has ${type.count} components, but ${total} are given`);
  }
}

/** The type of the part that the literals after the composite's word pick. */
function partType(instruction: Instruction, composite: number): Type {
  const indexes = instruction.length - composite - 1;
  if (indexes === 0) reject(instruction, "there must be at least one index");
  checkLimit(instruction, indexes, MAX_INDEXES, "indexes");
  let type = instruction.typeOf(composite);
  for (let i = composite + 1; i < instruction.length; i++) {
    const index = instruction.word(i);
    const isStruct = type.op === Op.TypeStruct;
    if (!isStruct && !isUniformComposite(type)) {
      reject(instruction, `there are too many indexes: ${type} has no parts`);
    }
    if (index >= type.count && (isStruct || type.count > 0)) {
      reject(instruction, `index ${index} is out of bounds: ${type} has ${type.count} parts`);
    }
    type = isStruct ? type.members[index] : type.element;
  }
  return type;
}

function checkExtract(instruction: Instruction): void {
  const part = partType(instruction, 0);
  if (part !== instruction.type) rejectResult(instruction, `${part}, which the indexes lead to`);
}

function checkInsert(instruction: Instruction): void {
  const part = partType(instruction, 1);
  if (part !== instruction.typeOf(0)) {
    rejectOperand(instruction, 0, "object", `of type ${part}, which the indexes lead to`);
  }
}

function checkShuffle(instruction: Instruction): void {
  const { type, length } = instruction;
  if (!countsAgree(length - 2, type.count) || length === 2) {
    reject(instruction, `${type} has ${type.count} components, but ${length - 2} are picked`);
  }
  const available = (instruction.typeOf(0).count || NaN) + (instruction.typeOf(1).count || NaN);
  for (let i = 2; i < length; i++) {
    const index = instruction.word(i);
    if (index >= available && index !== UNDEFINED_COMPONENT) {
      reject(instruction, `component ${index} is out of bounds: the vectors have ${available}`);
    }
  }
}

/** Whether two types differ only in decorations. Each pair is compared once in a module. */
export function matchLogically(a: Type, b: Type): boolean {
  const { logicalMatches } = a.declaration.module;
  const pending = [[a, b]];
  const seen = new Set<string>();
  for (const [left, right] of pending) {
    const key = `${left}${right}`;
    if (left === right || seen.has(key) || logicalMatches.has(key)) continue;
    seen.add(key);
    if (left.op !== right.op || left.count !== right.count) return false;
    if (left.op === Op.TypeStruct) {
      left.members.forEach((member, i) => pending.push([member, right.members[i]]));
    } else if (left.op === Op.TypeArray && left.declaration.word(1) === right.declaration.word(1)) {
      pending.push([left.element, right.element]);
    } else return false;
  }
  for (const key of seen) logicalMatches.add(key);
  return true;
}

function checkCopyLogical(instruction: Instruction): void {
  const source = instruction.typeOf(0);
  if (source === instruction.type || !matchLogically(source, instruction.type)) {
    rejectResult(instruction, `another type with the structure of ${source}`);
  }
}

function checkAbort(instruction: Instruction): void {
  const type = instruction.operand(0).declared;
  if (type.op === Op.Nop || !matchLogically(type, instruction.typeOf(1))) {
    rejectOperand(
      instruction,
      1,
      "message",
      `of a type with the structure of ${instruction.operand(0)}`,
    );
  }
}

function checkCopyObject(instruction: Instruction): void {
  instruction.root = instruction.operand(0).root;
}

export const COMPOSITE_RULES: Rules = [
  [checkConstruct, Op.CompositeConstruct],
  [checkReplicate, Op.CompositeConstructReplicateEXT],
  [checkExtract, Op.CompositeExtract],
  [checkInsert, Op.CompositeInsert],
  [checkShuffle, Op.VectorShuffle],
  [checkCopyLogical, Op.CopyLogical],
  [checkAbort, Op.AbortKHR],
  [checkCopyObject, Op.CopyObject],
];
