// Describes the IR's types.
import { findAnnotation, Note } from "../ir/annotations.js";
import type { Instruction, Value } from "../ir/instruction.js";
import { roundUp } from "../ir/layout.js";
import { texelFormats } from "../ir/texel-formats.js";
import {
  COMPARISON_SAMPLER,
  type ImageShape,
  isRuntimeArray,
  type Member,
  NO_OFFSET,
  type Type,
  TypeKind,
} from "../ir/types.js";
import { Dim } from "../spirv/grammar/enums.generated.js";
import type {
  ArrayType,
  DataType,
  DefaultValue,
  MatrixType,
  ScalarName,
  StructMember,
  StructType,
  TextureDimension,
  TextureType,
} from "./reflection.js";

const DIMENSIONS: Partial<Record<Dim, TextureDimension>> = {
  [Dim.Dim1D]: "1d",
  [Dim.Dim3D]: "3d",
  [Dim.Cube]: "cube",
  [Dim.Rect]: "rectangle",
  [Dim.Buffer]: "buffer",
};

const ADDRESS_SIZE = 8;

function scalarName({ kind, signed, width, encoding }: Type): ScalarName {
  if (encoding) return encoding;
  if (kind === TypeKind.Bool) return "bool";
  return `${kind === TypeKind.Float ? "f" : signed ? "i" : "u"}${width}` as ScalarName;
}

const asData = (value: Value): DefaultValue =>
  typeof value === "object" ? value.map(asData) : typeof value === "bigint" ? Number(value) : value;

/** A bool takes a word. */
export const scalarSize = (name: ScalarName): number =>
  (parseInt(name.slice(name === "bf16" ? 2 : 1)) || 32) / 8;

export const sizeOf = (type: DataType): number => ("size" in type ? type.size : 0);

const vectorAlignment = (scalar: ScalarName, count: number): number =>
  scalarSize(scalar) * (count === 3 ? 4 : count);

export function describeTexture(type: Type, isCompared: boolean): TextureType {
  const { dim, depth, arrayed, multisampled, format, external } = type.image as ImageShape;
  const { kind, signed } = (type.kind === TypeKind.Image ? type : type.element).element;
  const color = kind === TypeKind.Float ? "float" : signed ? "sint" : "uint";
  const texture: TextureType = {
    kind: "texture",
    dimension: `${DIMENSIONS[dim] ?? "2d"}${arrayed ? "-array" : ""}` as TextureDimension,
    sampleType: depth === 1 || isCompared ? "depth" : color,
    multisampled,
  };
  const named = texelFormats()[format];
  if (named) texture.format = named.name;
  if (external) texture.external = true;
  return texture;
}

/** What has no layout, such as a varying, is given std430's. */
export class TypeDescriber {
  private readonly structs = new Map<Type, StructType>();
  private readonly alignments = new Map<DataType, number>();

  /** `declared` is the type before its bools became integers, and `member` is what holds it. */
  describe(type: Type, declared = type, member?: Member): DataType {
    const scalar = declared.scalar.kind === TypeKind.Bool ? "bool" : scalarName(type.scalar);
    switch (type.kind) {
      case TypeKind.Bool:
      case TypeKind.Int:
      case TypeKind.Float:
        return { kind: "scalar", scalar, size: scalarSize(scalar) };
      case TypeKind.Vector:
        return { kind: "vector", scalar, count: type.count, size: scalarSize(scalar) * type.count };
      case TypeKind.Matrix:
        return this.matrix(type, scalar, member);
      case TypeKind.Array:
        return this.array(type, this.describe(type.element, declared.element, member));
      case TypeKind.Struct:
        return this.structs.get(type) ?? this.struct(type);
      case TypeKind.Pointer:
        return { kind: "address", pointee: type.element.name, size: ADDRESS_SIZE };
      case TypeKind.Image:
      case TypeKind.SampledImage:
        return describeTexture(type, false);
      case TypeKind.Sampler:
        return { kind: "sampler", comparison: type === COMPARISON_SAMPLER };
      case TypeKind.AccelerationStructure:
        return { kind: "opaque", name: "acceleration structure" };
      default:
        return { kind: "opaque", name: type.name };
    }
  }

  /** The arrays that `type` is made of, around `innermost`, as descriptors and so with no layout. */
  descriptorArrays(type: Type, innermost: DataType): DataType {
    if (type.kind !== TypeKind.Array) return innermost;
    const element = this.descriptorArrays(type.element, innermost);
    return { ...this.array(type, element), element, stride: 0, size: 0 };
  }

  array(type: Type, element: DataType): ArrayType {
    const stride = type.stride || roundUp(sizeOf(element), this.alignmentOf(element));
    return {
      kind: "array",
      element: fitted(element, stride),
      ...(isRuntimeArray(type) ? {} : { count: type.count }),
      ...(type.countValue?.name ? { countOverride: type.countValue.name } : {}),
      stride,
      size: stride * type.count,
    };
  }

  private matrix(type: Type, scalar: ScalarName, member: Member | undefined): MatrixType {
    const columns = type.count;
    const rows = type.element.count;
    const rowMajor = member?.rowMajor ?? false;
    const stride = member?.matrixStride || vectorAlignment(scalar, rowMajor ? columns : rows);
    const size = stride * (rowMajor ? rows : columns);
    return { kind: "matrix", scalar, columns, rows, stride, rowMajor, size };
  }

  private struct(type: Type): StructType {
    let end = 0;
    let alignment = 1;
    let isPacked = false;
    const members = type.members.map((member, i): StructMember => {
      const room = (type.members.at(i + 1)?.offset ?? NO_OFFSET) - member.offset;
      const described = this.describe(member.type, type.logical.members.at(i)?.type, member);
      const own = this.alignmentOf(described);
      const offset = member.offset === NO_OFFSET ? roundUp(end, own) : member.offset;
      const placed = room > 0 ? fitted(described, room) : described;
      end = Math.max(end, offset + sizeOf(placed));
      alignment = Math.max(alignment, own);
      isPacked ||= offset % own !== 0;
      const initializer = findAnnotation(member, Note.Initializer)?.operands[0] as
        Instruction | undefined;
      return {
        name: member.name,
        offset,
        type: placed,
        ...(initializer && { default: asData(initializer.value as Value) }),
      };
    });
    const last = type.members.at(-1);
    const isOpen = last !== undefined && isRuntimeArray(last.type);
    const size = isOpen ? end : type.size || (isPacked ? end : roundUp(end, alignment));
    const struct: StructType = { kind: "struct", name: type.name, size, members };
    this.structs.set(type, struct);
    this.alignments.set(struct, alignment);
    return struct;
  }

  private alignmentOf(type: DataType): number {
    switch (type.kind) {
      case "vector":
        return vectorAlignment(type.scalar, type.count);
      case "matrix":
        return vectorAlignment(type.scalar, type.rowMajor ? type.columns : type.rows);
      case "array":
        return this.alignmentOf(type.element);
      case "struct":
        return this.alignments.get(type) ?? 1;
      default:
        return sizeOf(type) || 1;
    }
  }
}

/** Scalar layout and HLSL's packing put what comes next in the padding at the end of a type. */
const fitted = (type: DataType, room: number): DataType =>
  "size" in type && type.size > room && room > 0 ? { ...type, size: room } : type;
