// Image instructions: their optional operands by name, and the sizes that follow from a shape.
import { Dim, ImageOperands, Op } from "../spirv/grammar/enums.generated.js";
import { type Instruction, numberOf } from "./instruction.js";
import type { Opcode } from "./opcodes.js";
import { has, OpTrait } from "./traits.js";
import { type ImageShape, type Type, TypeKind } from "./types.js";

/** The optional operands, as instructions or as expressions of the typed tree. */
export interface ImageOptions<T> {
  bias?: T;
  lod?: T;
  gradientX?: T;
  gradientY?: T;
  constOffset?: T;
  offset?: T;
  constOffsets?: T;
  sample?: T;
  minLod?: T;
  availableScope?: T;
  visibleScope?: T;
  offsets?: T;
  /** The bits that take no operand, such as SignExtend. */
  flags?: number;
}

type OptionName = Exclude<keyof ImageOptions<unknown>, "flags">;

/** In the order in which their operands follow the mask. */
const OPTIONS: readonly (readonly [OptionName, ImageOperands])[] = [
  ["bias", ImageOperands.Bias],
  ["lod", ImageOperands.Lod],
  ["gradientX", ImageOperands.Grad],
  ["gradientY", ImageOperands.Grad],
  ["constOffset", ImageOperands.ConstOffset],
  ["offset", ImageOperands.Offset],
  ["constOffsets", ImageOperands.ConstOffsets],
  ["sample", ImageOperands.Sample],
  ["minLod", ImageOperands.MinLod],
  ["availableScope", ImageOperands.MakeTexelAvailable],
  ["visibleScope", ImageOperands.MakeTexelVisible],
  ["offsets", ImageOperands.Offsets],
];

/** The mask and its operands, or nothing if no option is set. */
export function encodeImageOptions<T>(options: ImageOptions<T>, literal: (word: number) => T): T[] {
  let mask = options.flags ?? 0;
  const operands: T[] = [];
  for (const [name, bit] of OPTIONS) {
    const operand = options[name];
    if (operand === undefined) continue;
    mask |= bit;
    operands.push(operand);
  }
  return mask === 0 ? operands : [literal(mask), ...operands];
}

/** Where the mask is among an instruction's operands, or -1 if the opcode takes none. */
export function imageMaskIndex(op: Opcode): number {
  if (!has(op, OpTrait.Samples | OpTrait.Gathers | OpTrait.Texel)) return -1;
  return op === Op.ImageWrite || has(op, OpTrait.Gathers | OpTrait.ComparesDepth) ? 3 : 2;
}

export function decodeImageOptions({ op, operands }: Instruction): ImageOptions<Instruction> {
  let next = imageMaskIndex(op);
  const mask = operands[next] ? numberOf(operands[next++]) : 0;
  const options: ImageOptions<Instruction> = {};
  let flags = mask;
  for (const [name, bit] of OPTIONS) {
    if (mask & bit) options[name] = operands[next++];
    flags &= ~bit;
  }
  options.flags = flags;
  return options;
}

/** The components of a sampling coordinate or gradient, without the layer. */
export function axisCount({ dim }: ImageShape): number {
  if (dim === Dim.Dim1D || dim === Dim.Buffer) return 1;
  return dim === Dim.Dim3D || dim === Dim.Cube ? 3 : 2;
}

/** The components that a size query gives, with the layer count. */
export function sizeCount(shape: ImageShape): number {
  return (shape.dim === Dim.Cube ? 2 : axisCount(shape)) + Number(shape.arrayed);
}

export const isComparison = (op: Opcode): boolean => has(op, OpTrait.ComparesDepth);

/** The type of what a handle names. */
export const handleType = ({ type }: Instruction): Type =>
  type.kind === TypeKind.Pointer ? type.element : type;

/** Whether a level is known to be a whole number. */
export const isWholeNumber = ({ op, value }: Instruction): boolean =>
  op === Op.Constant
    ? Number.isInteger(value)
    : op === Op.ConstantNull || op === Op.ConvertSToF || op === Op.ConvertUToF;
