// Chains of inserts, extracts, shuffles and constructions of vectors. Each component of the result
// is traced to where it was computed, and the vector is then built from there in one instruction.
import { type Instruction, numberOf, type Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { TypeKind } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { become, type Outcome } from "./rule.js";

/** How far back a part is followed. Simplified chains are short, and this keeps others linear. */
export const MAX_TRACE = 64;

/** A component as a scalar at hand, as a place in a vector, or as both. */
interface Lane {
  readonly scalar: Instruction | undefined;
  readonly vector: Instruction | undefined;
  readonly index: number;
}

function scalarLane(scalar: Instruction): Lane {
  const { op, operands } = scalar;
  if (op === Op.CompositeExtract && operands[0].type.kind === TypeKind.Vector) {
    return { scalar, vector: operands[0], index: numberOf(operands[1]) };
  }
  return { scalar, vector: undefined, index: 0 };
}

export function traceLane(module: Module, vector: Instruction, index: number): Lane {
  const { element } = vector.type;
  for (let step = 0; step < MAX_TRACE; step++) {
    const { op, type, operands } = vector;
    if (type === element) return scalarLane(vector);
    if (op === Op.Undef || index >= type.count) return scalarLane(module.undefined(element));
    if (op === Op.ConstantNull) return scalarLane(module.filled(element, 0));
    if (op === Ir.Splat) return scalarLane(operands[0]);
    if (op === Op.CompositeInsert) {
      if (operands[2].value === index) return scalarLane(operands[0]);
      vector = operands[1];
    } else if (op === Op.VectorShuffle) {
      index = numberOf(operands[2 + index]) >>> 0;
      vector = operands[0];
      if (index < vector.type.count) continue;
      index -= vector.type.count;
      vector = operands[1];
    } else if (op === Op.CompositeConstruct || op === Op.Constant) {
      let part = 0;
      while (index >= operands[part].type.count) index -= operands[part++].type.count;
      vector = operands[part];
    } else {
      break;
    }
  }
  return vector.type === element ? scalarLane(vector) : { scalar: undefined, vector, index };
}

const isUndefined = ({ scalar }: Lane): boolean => scalar?.op === Op.Undef;
const isConstant = (lane: Lane): boolean => lane.scalar?.op === Op.Constant || isUndefined(lane);

/** The lanes that are constants, with zero in the others. */
function constantOf(module: Module, { type }: Instruction, lanes: readonly Lane[]): Instruction {
  const zero = module.filled(type.element, 0);
  const values = lanes.map(({ scalar }) => (scalar?.op === Op.Constant ? scalar : zero).value);
  return module.constant(type, values as Value[]);
}

/** Whether the lanes from `start` on are all of one vector, in order. */
function startsWholeVector(lanes: readonly Lane[], start: number): boolean {
  const { vector } = lanes[start];
  if (!vector || start + vector.type.count > lanes.length) return false;
  for (let i = 0; i < vector.type.count; i++) {
    if (lanes[start + i].vector !== vector || lanes[start + i].index !== i) return false;
  }
  return true;
}

/** The lanes as whole vectors and scalars. It takes scalars that were extracted only if told to. */
function partsOf(lanes: readonly Lane[], takesExtracted: boolean): Instruction[] | undefined {
  const parts: Instruction[] = [];
  for (let i = 0; i < lanes.length;) {
    const { scalar, vector } = lanes[i];
    const isWhole = startsWholeVector(lanes, i);
    const part = isWhole ? vector : vector && !takesExtracted ? undefined : scalar;
    if (!part) return undefined;
    parts.push(part);
    i += part.type.count;
  }
  return parts;
}

function asShuffle(module: Module, vector: Instruction, lanes: Lane[]): Instruction[] | undefined {
  const sources: Instruction[] = [];
  let constants = 0;
  for (const lane of lanes) {
    if (lane.vector && !sources.includes(lane.vector)) sources.push(lane.vector);
    else if (!lane.vector && !isConstant(lane)) return undefined;
    else if (!lane.vector && !isUndefined(lane)) constants++;
  }
  // A new constant vector is one more instruction, and must save more than one extract.
  if (constants > 0 && lanes.length - constants < 2) return undefined;
  if (sources.length + Math.min(constants, 1) > 2) return undefined;
  if (constants > 0) sources.push(constantOf(module, vector, lanes));

  const [first] = sources;
  const operands = [first, sources[sources.length - 1]];
  for (let i = 0; i < lanes.length; i++) {
    const lane = lanes[i];
    const index =
      lane.vector === first ? lane.index : first.type.count + (lane.vector ? lane.index : i);
    operands.push(module.literal(isUndefined(lane) ? 0 : index));
  }
  return operands;
}

export function rebuildVector(module: Module, vector: Instruction): Outcome {
  const lanes: Lane[] = [];
  for (let i = 0; i < vector.type.count; i++) lanes.push(traceLane(module, vector, i));
  if (lanes.every(isUndefined)) return module.undefined(vector.type);
  if (lanes.every(isConstant)) return constantOf(module, vector, lanes);

  const parts = partsOf(lanes, false);
  if (parts) return construct(vector, parts);
  const shuffle = asShuffle(module, vector, lanes);
  // A splat of an extract is no longer than a shuffle, and multiplication knows it for a scalar.
  if (shuffle && vector.op !== Ir.Splat) return become(vector, Op.VectorShuffle, shuffle);
  const extracted = partsOf(lanes, true);
  return extracted && construct(vector, extracted);
}

function construct(vector: Instruction, parts: Instruction[]): Outcome {
  const [first] = parts;
  if (parts.length === 1) return first;
  const isSplat = first.type.count === 1 && parts.every((part) => part === first);
  return isSplat ? become(vector, Ir.Splat, [first]) : become(vector, Op.CompositeConstruct, parts);
}
