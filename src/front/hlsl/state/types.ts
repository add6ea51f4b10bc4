// HLSL tells apart types that the IR does not, such as float, half, float1 and float1x1. Each type
// here knows the IR type that stands for it. Two types are the same when they are the same object.
import { youngList } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import { BOOL, type Type, TypeKind } from "../../../ir/types.js";
import type { Capability } from "../../../spirv/grammar/enums.generated.js";
import type { Declarator } from "../syntax/ast.js";
import type { ObjectKind } from "../syntax/objects.js";
import type { Scope } from "./scope.js";
import type { Origin } from "./template.js";

export const enum Form {
  Scalar,
  Vector,
  Matrix,
  Array,
  Struct,
  /** Its value is a ticket: see values/tickets.ts. */
  Resource,
  /** An array of descriptors. Its value is the ticket of its first element. */
  Table,
  /** A type of inline SPIR-V. */
  Inline,
  Stream,
  RayQuery,
  /** What is no value: void, a string, a descriptor heap, a texture's `mips`. */
  Other,
}

/** Where a bit field lies in its word. */
export interface Bits {
  readonly offset: number;
  readonly width: number;
}

export class Field {
  constructor(
    readonly name: string,
    readonly type: HlslType,
    /** Of the IR struct's member. Bit fields share one. */
    readonly index: number,
    readonly position: Position,
    /** Undefined for the base class, which is the first field. */
    readonly declarator?: Declarator,
    readonly bits?: Bits,
    /** What that member holds, if it is not `type`: see values/stored-matrices.ts. */
    readonly stored?: HlslType,
  ) {}
}

/** What a resource can have besides its contents: a counter, or a view of its bytes as `uint64_t`. */
export type Companion = "counter" | "longs";

export type Pointers = { readonly contents: Type } & Partial<Record<Companion, Type>>;

/** Capabilities, and the names of extensions, that inline SPIR-V asks for. */
export type Needs = readonly (Capability | string)[];

export class HlslType {
  /** The component type of a vector or matrix. Any other type is its own. */
  scalar: HlslType = this;
  /** Of an array or an object. For an enum, the underlying type. */
  element: HlslType = this;
  /** A vector is one row. */
  rows = 1;
  columns = 1;
  /** An array's elements, 0 if it has no size. For a ray query, its flags. */
  count = 0;
  /** In arithmetic, the scalar of lower rank converts to the other. */
  rank = 0;
  /** A minimum-precision scalar, and whether that is 32 bits wide. */
  isMinimum = false;
  isRelaxed = false;
  /** A buffer of matrices that keeps them row by row. */
  isRowMajor = false;
  object: ObjectKind | undefined = undefined;
  fields = youngList<Field>();
  /** For a struct: what its last member has left for further bit fields. */
  freeBits = 0;
  base: HlslType | undefined = undefined;
  /** A struct's or an enum's members. */
  scope: Scope | undefined = undefined;
  /** For a resource that has been asked: the pointers that its ticket can be redeemed for. */
  pointers: Pointers | undefined = undefined;
  /** For an instance of a struct template. */
  origin: Origin | undefined = undefined;
  /** False for a struct that is only declared, or is still being defined. */
  isComplete = true;
  /** It only names methods, so it is never complete, and as a base it adds nothing. */
  isInterface = false;
  /** A template's argument that stands for `const element`. */
  isConst = false;
  holdsResources = false;
  /** For a struct: some member, at any depth, is `precise`. */
  holdsPrecise = false;
  /** For a `vk::BufferPointer`, which is otherwise an enum of 64 bits. Its `count` is the alignment. */
  pointee: HlslType | undefined = undefined;
  /** What a module needs if it has a variable of this type. */
  needs: Needs | undefined = undefined;
  /** For a `vk::Literal` or a `vk::integral_constant`: the operand that it is in a `vk::SpirvType`. */
  operand: Instruction | undefined = undefined;
  /** Arrays and structs around one another. */
  depth = 0;
  /** The scalars and resources in it. */
  size = 1;
  /** The vectors and matrices of this scalar, by `rows * 5 + columns`. A vector has row 0. */
  shapes: (HlslType | undefined)[] | undefined = undefined;

  constructor(
    readonly form: Form,
    public name: string,
    readonly ir: Type,
  ) {}
}

export const isNumeric = ({ form }: HlslType): boolean => form <= Form.Matrix;
export const isFloat = ({ scalar }: HlslType): boolean => scalar.ir.kind === TypeKind.Float;
export const isInteger = ({ scalar }: HlslType): boolean => scalar.ir.kind === TypeKind.Int;
export const isBool = ({ scalar }: HlslType): boolean => scalar.ir === BOOL;
export const isEnum = (scalar: HlslType): boolean =>
  scalar.form === Form.Scalar && scalar.scope !== undefined;

export const isArray = ({ form }: HlslType): boolean => form === Form.Array || form === Form.Table;
/** Whether it is a matrix in the IR too, or an array of rows. Other matrices are vectors there. */
export const hasRows = ({ rows, columns }: HlslType): boolean => rows > 1 && columns > 1;

/** Those without a name count too, though they are no fields. */
export const hasBitFields = ({ fields, ir }: HlslType): boolean =>
  fields.length !== ir.members.length || fields.some(({ bits }) => bits);

export function innermost(type: HlslType): HlslType {
  while (isArray(type)) type = type.element;
  return type;
}

/** A name such as `Box<int>::get`, in letters that every target takes. */
export const identifierFor = (name: string): string =>
  name.replace(/\W+/g, "_").replace(/(?<=.)_$/, "");

export const isResources = (type: HlslType): boolean => innermost(type).form === Form.Resource;
