import { Op, type StorageClass } from "../grammar/enums.generated.js";
import type { Instruction } from "./module.js";

/** What a type is or holds at any depth, short of following a pointer. Summed up as it is declared. */
export const enum Holds {
  Nothing = 0,
  Bool = 1 << 0,
  Int8 = 1 << 1,
  Int16 = 1 << 2,
  Float16 = 1 << 3,
  /** BFloat16 or an 8-bit float. */
  EncodedFloat = 1 << 4,
  Matrix = 1 << 5,
  RuntimeArray = 1 << 6,
  /** An image, a sampler, or the two together. */
  Texture = 1 << 7,
  AccelerationStructure = 1 << 8,
  /** Any other type whose bits cannot be seen. */
  OtherOpaque = 1 << 9,
  LogicalPointer = 1 << 10,
  PhysicalPointer = 1 << 11,
  CooperativeMatrix = 1 << 12,
  LongVector = 1 << 13,
  /** A struct decorated Block or BufferBlock. */
  Block = 1 << 14,
  /** An Offset or a stride. */
  Layout = 1 << 15,
  /** A member decorated Invariant. */
  Invariant = 1 << 16,
  Opaque = Texture | AccelerationStructure | OtherOpaque,
  Bits16 = Int16 | Float16,
}

/** The scalar that a type is made of, as a bit, so that a rule can accept several. */
export const enum Kind {
  None = 0,
  Bool = 1,
  Signed = 2,
  Unsigned = 4,
  Float = 8,
  Int = Signed | Unsigned,
  Number = Int | Float,
}

export const enum Form {
  Other = 0,
  Scalar = 1,
  Vector = 2,
  Matrix = 4,
  CooperativeMatrix = 8,
}

const NO_MEMBERS: readonly Type[] = [];

/** One class for every type. A field that does not apply is 0, empty or the type itself. */
export class Type {
  kind = Kind.None;
  form = Form.Other;
  /** Of the scalar, in bits. */
  width = 0;
  /** Components, columns or elements; 1 for a scalar. 0 if only specialization or the run tells. */
  count = 0;
  /** The component, column, element, pointee, return type, sampled type or image. */
  element: Type = this;
  scalar: Type = this;
  /** What is left under all levels of array. */
  unarrayed: Type = this;
  /** Or a function's parameters. */
  members = NO_MEMBERS;
  storage = -1 as StorageClass;
  holds = Holds.Nothing;
  structDepth = 0;
  /** The bits of the widest scalar that it holds. */
  widest = 0;
  /** Of a struct, once counted: the locations that it takes as an input or output. */
  locations = 0;
  /** Set by OpTypeForwardPointer. */
  isAnnounced = false;

  constructor(
    readonly op: Op,
    readonly declaration: Instruction,
  ) {}

  get isPointer(): boolean {
    return this.op === Op.TypePointer || this.op === Op.TypeUntypedPointerKHR;
  }

  get isArray(): boolean {
    return this.op === Op.TypeArray || this.op === Op.TypeRuntimeArray;
  }

  isScalar(kinds: Kind, width = this.width): boolean {
    return this.form === Form.Scalar && (this.kind & kinds) !== 0 && this.width === width;
  }

  isVector(kinds: Kind): boolean {
    return this.form === Form.Vector && (this.kind & kinds) !== 0;
  }

  isScalarOrVector(kinds: Kind): boolean {
    return (this.form & (Form.Scalar | Form.Vector)) !== 0 && (this.kind & kinds) !== 0;
  }

  toString(): string {
    return this.op === Op.Nop ? "no type" : `%${this.declaration.id}`;
  }
}

/** Whether two counts may be equal, where 0 is one that specialization decides. */
export const countsAgree = (a: number, b: number): boolean => a === b || a === 0 || b === 0;
