// The types of the IR, which the typed tree uses too. Two types are the same when they are the same
// object: structs are nominal, arrays are interned by their module, and the rest are interned here.
import { withChangingFields } from "../base/changing-fields.js";
import type { FLOAT_FORMATS } from "../base/floats.js";
import { appended } from "../base/lists.js";
import { NOWHERE, type Position } from "../base/sources.js";
import { type Dim, type ImageFormat, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Annotated, type Annotation, NO_ANNOTATIONS } from "./annotations.js";
import type { Instruction } from "./instruction.js";

/** Each is a bit, so that one test asks for any of several kinds. */
export const enum TypeKind {
  Void = 1 << 0,
  Bool = 1 << 1,
  Int = 1 << 2,
  Float = 1 << 3,
  Vector = 1 << 4,
  Matrix = 1 << 5,
  Array = 1 << 6,
  Struct = 1 << 7,
  Pointer = 1 << 8,
  Image = 1 << 9,
  Sampler = 1 << 10,
  SampledImage = 1 << 11,
  AccelerationStructure = 1 << 12,
  RayQuery = 1 << 13,
  /** Memory for an `element` that only atomic operations reach, in a language that declares it so. */
  Atomic = 1 << 14,
  /** Memory that has a size and no type until it is viewed. It never gets past a front end. */
  Bytes = 1 << 15,
  /**
   * A SPIR-V type that no pass looks into. Its `definition` declares it. One that holds numbers, as
   * a cooperative matrix does, has them as its `element`, and may be indexed.
   */
  Foreign = 1 << 16,
}

export const enum Kinds {
  Scalar = TypeKind.Bool | TypeKind.Int | TypeKind.Float,
  Basic = Scalar | TypeKind.Vector | TypeKind.Matrix,
  Aggregate = TypeKind.Array | TypeKind.Struct,
  Composite = TypeKind.Vector | TypeKind.Matrix | Aggregate,
  Texture = TypeKind.Image | TypeKind.SampledImage,
  /** What names something outside the shader's memory. */
  Handle = Texture | TypeKind.Sampler | TypeKind.AccelerationStructure | TypeKind.RayQuery,
  /** What has no size, no parts and no constants that a pass could know. */
  Opaque = Handle | TypeKind.Foreign,
}

/** The operands of OpTypeImage, less the sampled type. */
export interface ImageShape {
  readonly dim: Dim;
  /** 0 for colour, 1 for depth, 2 for unknown. */
  readonly depth: number;
  readonly arrayed: boolean;
  readonly multisampled: boolean;
  /** Used without a sampler: a storage image or a subpass input. */
  readonly storage: boolean;
  readonly format: ImageFormat;
  /** Of storage, in a target where that is part of the type. */
  readonly access?: ImageAccess;
  /** WGSL's `texture_external`. */
  readonly external?: boolean;
}

export type ImageAccess = "read" | "write" | "read-write";

export type FloatEncoding = Exclude<keyof typeof FLOAT_FORMATS, "f16">;

const NO_MEMBERS: readonly Member[] = [];
const NO_TYPES: readonly Type[] = [];

/**
 * One class for every kind, so that code which reads a type stays monomorphic. The fields that are
 * read most come first, to share a line of the cache.
 */
export class Type implements Annotated {
  /** A component, column, array element, pointee, texel component, or sampled image's image. */
  element: Type = this;
  /** The component type of a vector or matrix. Any other type is its own. */
  scalar: Type = this;
  /** Components, columns or array elements: 1 for a scalar, 0 for an array without a size. */
  count = 1;
  /** A number's size in bits. */
  width = 0;
  /** How many arrays and structs lie on the longest path into it, as it was made. */
  depth = 0;
  storage: StorageClass = StorageClass.Function;
  /** Where the last SPIR-V writer that met it keeps its id. See `TypeIds`. */
  slot = 0;
  /** The vectors or matrices of this type by count, or an image's sampled image at 0. */
  composites: (Type | undefined)[] | undefined = undefined;
  pointers: readonly Type[] = NO_TYPES;
  /** The specialization constant that gives an array's size. `count` is then its default. */
  countValue: Instruction | undefined = undefined;
  /** The bytes between an array's elements, or 0 if it has no layout. */
  stride = 0;
  /** A struct's size in bytes with the padding at its end, or 0 if that is not known. */
  size = 0;
  /** Whether it is opaque, or an array or struct with something opaque in it, as it was made. */
  holdsHandle: boolean;
  signed = false;
  /** Of a float that IEEE 754 does not define. */
  encoding: FloatEncoding | undefined = undefined;

  name = "";
  members: readonly Member[] = NO_MEMBERS;
  /** A struct that is a buffer's contents or a stage's interface block. */
  isBlock = false;
  /** For a struct that was laid out from another: that one. Any other type is its own. */
  logical: Type = this;
  /** What the address of a struct in physical storage is a multiple of, if known. */
  alignment = 0;
  /** Of an image or sampled image. */
  image: ImageShape | undefined = undefined;
  /** The instruction that declares a foreign type. */
  definition: Instruction | undefined = undefined;
  annotations: readonly Annotation[] = NO_ANNOTATIONS;

  constructor(
    readonly kind: TypeKind,
    element?: Type,
  ) {
    if (element) this.element = element;
    this.holdsHandle =
      kind === TypeKind.Array ? this.element.holdsHandle : (kind & Kinds.Opaque) !== 0;
  }
}

function scalarType(
  kind: TypeKind,
  width: number,
  signed: boolean,
  encoding?: FloatEncoding,
): Type {
  const type = new Type(kind);
  type.encoding = encoding;
  type.width = width;
  type.signed = signed;
  return type;
}

export const VOID = /* @__PURE__ */ withChangingFields(/* @__PURE__ */ new Type(TypeKind.Void));
export const BOOL = /* @__PURE__ */ new Type(TypeKind.Bool);
export const I8 = /* @__PURE__ */ scalarType(TypeKind.Int, 8, true);
export const U8 = /* @__PURE__ */ scalarType(TypeKind.Int, 8, false);
export const I16 = /* @__PURE__ */ scalarType(TypeKind.Int, 16, true);
export const U16 = /* @__PURE__ */ scalarType(TypeKind.Int, 16, false);
export const I32 = /* @__PURE__ */ scalarType(TypeKind.Int, 32, true);
export const U32 = /* @__PURE__ */ scalarType(TypeKind.Int, 32, false);
export const I64 = /* @__PURE__ */ scalarType(TypeKind.Int, 64, true);
export const U64 = /* @__PURE__ */ scalarType(TypeKind.Int, 64, false);
export const F16 = /* @__PURE__ */ scalarType(TypeKind.Float, 16, true);
export const F32 = /* @__PURE__ */ scalarType(TypeKind.Float, 32, true);
export const F64 = /* @__PURE__ */ scalarType(TypeKind.Float, 64, true);
/** These are only stored, converted, and multiplied as vectors and cooperative matrices. */
export const BF16 = /* @__PURE__ */ scalarType(TypeKind.Float, 16, true, "bf16");
export const F8E4M3 = /* @__PURE__ */ scalarType(TypeKind.Float, 8, true, "f8e4m3");
export const F8E5M2 = /* @__PURE__ */ scalarType(TypeKind.Float, 8, true, "f8e5m2");
export const SAMPLER = /* @__PURE__ */ new Type(TypeKind.Sampler);
/** The same as `SAMPLER` in SPIR-V, but not in any source language. */
export const COMPARISON_SAMPLER = /* @__PURE__ */ new Type(TypeKind.Sampler);
export const ACCELERATION_STRUCTURE = /* @__PURE__ */ new Type(TypeKind.AccelerationStructure);
export const RAY_QUERY = /* @__PURE__ */ new Type(TypeKind.RayQuery);

export function intType(width: number, signed: boolean): Type {
  if (width === 32) return signed ? I32 : U32;
  if (width === 64) return signed ? I64 : U64;
  if (width === 16) return signed ? I16 : U16;
  return signed ? I8 : U8;
}

export const floatType = (width: number): Type => (width === 32 ? F32 : width === 64 ? F64 : F16);

function addComposite(kind: TypeKind, element: Type, count: number): Type {
  const type = new Type(kind, element);
  type.scalar = element.scalar;
  type.count = count;
  return ((element.composites ??= [])[count] = type);
}

/** A vector of one component is the scalar itself. */
export function vectorOf(scalar: Type, count: number): Type {
  if (count === 1) return scalar;
  return scalar.composites?.[count] ?? addComposite(TypeKind.Vector, scalar, count);
}

export function matrixOf(column: Type, columns: number): Type {
  return column.composites?.[columns] ?? addComposite(TypeKind.Matrix, column, columns);
}

/** The scalar, vector or matrix of the same shape as `type`, with other components. */
export function withScalar(type: Type, scalar: Type): Type {
  if (type.kind !== TypeKind.Matrix) return vectorOf(scalar, type.count);
  return matrixOf(vectorOf(scalar, type.element.count), type.count);
}

export function pointerTo(pointee: Type, storage: StorageClass): Type {
  const { pointers } = pointee;
  for (let i = 0; i < pointers.length; i++) if (pointers[i].storage === storage) return pointers[i];
  const pointer = new Type(TypeKind.Pointer, pointee);
  pointer.storage = storage;
  pointee.pointers = appended(pointers, pointer);
  return pointer;
}

const imageTypes = new Map<string, Type>();

export function imageOf(texel: Type, shape: ImageShape): Type {
  const { dim, depth, arrayed, multisampled, storage, format, access, external = false } = shape;
  const key = `${texel.kind} ${texel.width} ${texel.signed} ${dim} ${depth} ${arrayed} ${multisampled} ${storage} ${format} ${access} ${external}`;
  let type = imageTypes.get(key);
  if (!type) {
    type = new Type(TypeKind.Image, texel);
    type.image = { dim, depth, arrayed, multisampled, storage, format, access, external };
    imageTypes.set(key, type);
  }
  return type;
}

const atomicTypes = new Map<Type, Type>();

export function atomicOf(element: Type): Type {
  if (!atomicTypes.has(element)) atomicTypes.set(element, new Type(TypeKind.Atomic, element));
  return atomicTypes.get(element) as Type;
}

export function sampledImageOf(image: Type): Type {
  if (image.composites) return image.composites[0] as Type;
  const type = new Type(TypeKind.SampledImage, image);
  type.image = image.image;
  image.composites = [type];
  return type;
}

export const NO_OFFSET = -1;

export class Member implements Annotated {
  static readonly sample = withChangingFields(new Member("", VOID, NOWHERE));

  /** In bytes, if the struct has a layout. */
  offset: number = NO_OFFSET;
  /** For a matrix, or arrays of one, if the struct has a layout. */
  matrixStride = 0;
  rowMajor = false;
  annotations: readonly Annotation[] = NO_ANNOTATIONS;

  constructor(
    public name: string,
    public type: Type,
    public position: Position,
  ) {}

  withType(type: Type): Member {
    const member = new Member(this.name, type, this.position);
    member.offset = this.offset;
    member.matrixStride = this.matrixStride;
    member.rowMajor = this.rowMajor;
    member.annotations = this.annotations;
    return member;
  }
}

export function structOf(name: string, members: readonly Member[]): Type {
  const type = new Type(TypeKind.Struct);
  type.name = name;
  type.members = members;
  type.depth = 1;
  for (const member of members) {
    type.depth = Math.max(type.depth, member.type.depth + 1);
    type.holdsHandle ||= member.type.holdsHandle;
  }
  return type;
}

export const isScalar = ({ kind }: Type): boolean => (kind & Kinds.Scalar) !== 0;

export const isScalarOrVector = ({ kind }: Type): boolean =>
  (kind & (Kinds.Scalar | TypeKind.Vector)) !== 0;

/** A scalar, vector or matrix. */
export const isBasic = ({ kind }: Type): boolean => (kind & Kinds.Basic) !== 0;

export const isAggregate = ({ kind }: Type): boolean => (kind & Kinds.Aggregate) !== 0;

export const isComposite = ({ kind }: Type): boolean => (kind & Kinds.Composite) !== 0;

export const isHandle = ({ kind }: Type): boolean => (kind & Kinds.Handle) !== 0;

export const isOpaque = ({ kind }: Type): boolean => (kind & Kinds.Opaque) !== 0;

export const isRuntimeArray = (type: Type): boolean =>
  type.kind === TypeKind.Array && type.count === 0 && !type.countValue;

/** How many parts a composite has. */
export const childCount = (type: Type): number =>
  type.kind === TypeKind.Struct ? type.members.length : type.count;

export const childType = (type: Type, index: number): Type =>
  type.kind === TypeKind.Struct ? type.members[index].type : type.element;

/** The element type under any number of arrays. */
export function withoutArrays(type: Type): Type {
  while (type.kind === TypeKind.Array) type = type.element;
  return type;
}

/** Whether the type, or any member or array element in it, passes the test. */
export function containsType(type: Type, test: (part: Type) => boolean, seen?: Set<Type>): boolean {
  if (test(type)) return true;
  if (type.kind === TypeKind.Array) return containsType(type.element, test, seen);
  // Nested structs can name one struct exponentially often.
  if (type.kind !== TypeKind.Struct || seen?.has(type)) return false;
  seen?.add(type);
  for (const member of type.members) {
    if (withoutArrays(member.type).kind === TypeKind.Struct) seen ??= new Set();
    if (containsType(member.type, test, seen)) return true;
  }
  return false;
}

/** Whether two types, which may belong to different modules, were declared alike. */
export function haveSameShape(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || childCount(a) !== childCount(b)) return false;
  if (a.kind === TypeKind.Array) return haveSameShape(a.element, b.element);
  if (a.kind !== TypeKind.Struct || a.name !== b.name) return false;
  return a.members.every(
    ({ name, type }, i) => name === b.members[i].name && haveSameShape(type, b.members[i].type),
  );
}

/** Of a number. */
export const isNarrow = ({ width }: Type): boolean => width === 8 || width === 16;

/** Whether a scalar is a number that some targets lack: any of 64 bits, or a narrow integer. */
export const isOdd = ({ kind, width }: Type): boolean =>
  width !== 32 && (kind === TypeKind.Int || width === 64);

export const holdsOdd = (type: Type): boolean => containsType(type, ({ scalar }) => isOdd(scalar));
