// Where things go in a buffer, under each language's rules.
import { mapped } from "../base/lists.js";
import type { Module } from "./module.js";
import {
  type Member,
  structOf,
  type Type,
  TypeKind,
  U32,
  withoutArrays,
  withScalar,
} from "./types.js";

export interface LayoutRules {
  /** A vector is aligned as its components are, and not to two or four of them. */
  readonly packsVectors: boolean;
  /** The least alignment of an array, a matrix's column or a struct. */
  readonly aggregateAlignment: number;
  /** A member that is a vector may start at any component, unless it would then cross 16 bytes. */
  readonly relaxesVectors?: boolean;
  /** A struct ends with padding, even though vectors are packed. */
  readonly padsStructs?: boolean;
}

export const STD140: LayoutRules = { packsVectors: false, aggregateAlignment: 16 };
/** WGSL's own layout is this one. */
export const STD430: LayoutRules = { packsVectors: false, aggregateAlignment: 1 };
export const SCALAR: LayoutRules = { packsVectors: true, aggregateAlignment: 1 };

/** A type as it lies in a buffer. */
export interface Placement {
  /** With offsets and strides, and with integers for bools. */
  readonly type: Type;
  readonly size: number;
  readonly alignment: number;
  /** Of a matrix, or of the matrices in an array. */
  readonly matrixStride: number;
}

/** What a declaration says of one member's place. */
export interface MemberWishes {
  readonly rowMajor?: boolean;
  readonly offset?: number;
  readonly alignment?: number;
  readonly size?: number;
}

export const roundUp = (size: number, alignment: number): number =>
  Math.ceil(size / alignment) * alignment;

/** Lays types out under one set of rules, each struct once. */
export class Layout {
  private readonly columnMajorStructs = new Map<Type, Placement>();
  private rowMajorStructs: Map<Type, Placement> | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly rules: LayoutRules,
    private readonly wishesOf: (member: Member) => MemberWishes | undefined = () => undefined,
  ) {}

  place(type: Type, rowMajor = false): Placement {
    switch (type.kind) {
      case TypeKind.Struct:
        return this.placeStruct(type, rowMajor);
      case TypeKind.Array: {
        const element = this.place(type.element, rowMajor);
        const alignment = Math.max(element.alignment, this.rules.aggregateAlignment);
        const stride = roundUp(element.size, alignment);
        // Scalar layout lets the next member start in the last element's padding.
        const padding = this.rules.packsVectors && type.count > 0 ? stride - element.size : 0;
        const size = stride * type.count - padding;
        const array = this.module.arrayLike(type, element.type, stride);
        return { type: array, size, alignment, matrixStride: element.matrixStride };
      }
      case TypeKind.Matrix: {
        const rows = type.element.count;
        const line = this.placeVector(type, rowMajor ? type.count : rows);
        const alignment = Math.max(line.alignment, this.rules.aggregateAlignment);
        const matrixStride = roundUp(line.size, alignment);
        const padding = this.rules.packsVectors ? matrixStride - line.size : 0;
        const size = matrixStride * (rowMajor ? rows : type.count) - padding;
        return { type, size, alignment, matrixStride };
      }
      case TypeKind.Foreign:
        return { type, size: type.size, alignment: type.alignment || 1, matrixStride: 0 };
      case TypeKind.Pointer:
        return { type, size: 8, alignment: 8, matrixStride: 0 };
      default:
        return this.placeVector(type, type.count);
    }
  }

  private placeVector(declared: Type, count: number): Placement {
    const type = declared.scalar.kind === TypeKind.Bool ? withScalar(declared, U32) : declared;
    const bytes = type.scalar.width / 8;
    const alignment = this.rules.packsVectors ? bytes : bytes * (count >= 3 ? 4 : count);
    return { type, size: bytes * count, alignment, matrixStride: 0 };
  }

  private firstOffset({ type, size }: Placement, next: number, alignment: number): number {
    if (!this.rules.relaxesVectors || type.kind !== TypeKind.Vector)
      return roundUp(next, alignment);
    const offset = roundUp(next, type.scalar.width <= 32 ? type.scalar.width / 8 : alignment);
    return (offset % 16) + size > 16 ? roundUp(offset, 16) : offset;
  }

  private placeStruct(struct: Type, outerRowMajor: boolean): Placement {
    const known = outerRowMajor ? (this.rowMajorStructs ??= new Map()) : this.columnMajorStructs;
    const cached = known.get(struct);
    if (cached) return cached;

    let next = 0;
    let end = 0;
    let alignment = this.rules.aggregateAlignment;
    const members = mapped(struct.members, (declared) => {
      const wishes = this.wishesOf(declared);
      const rowMajor = wishes?.rowMajor ?? outerRowMajor;
      const placed = this.place(declared.type, rowMajor);
      const ownAlignment = Math.max(placed.alignment, wishes?.alignment ?? 1);
      const member = declared.withType(placed.type);
      member.offset =
        wishes?.offset === undefined
          ? this.firstOffset(placed, next, ownAlignment)
          : roundUp(wishes.offset, wishes.alignment ?? 1);
      member.matrixStride = placed.matrixStride;
      member.rowMajor = rowMajor && withoutArrays(placed.type).kind === TypeKind.Matrix;
      next = member.offset + (wishes?.size ?? placed.size);
      end = Math.max(end, next);
      alignment = Math.max(alignment, ownAlignment);
      return member;
    });

    const type = structOf(struct.name, members);
    type.logical = struct;
    type.isBlock = struct.isBlock;
    const size = this.rules.packsVectors && !this.rules.padsStructs ? end : roundUp(end, alignment);
    type.size = size;
    const placement = { type, size, alignment, matrixStride: 0 };
    known.set(struct, placement);
    return placement;
  }
}
