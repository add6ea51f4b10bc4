// Finds a type that has a buffer's bytes where the source has them. Metal lays a struct out as C++
// does, so packed vectors take room away, and members of padding add it.

import { NOWHERE } from "../../base/sources.js";
import { roundUp } from "../../ir/layout.js";
import {
  containsType,
  I8,
  isRuntimeArray,
  isScalarOrVector,
  Member,
  structOf,
  Type,
  TypeKind,
  vectorOf,
} from "../../ir/types.js";
import { TextContext } from "../text/context.js";
import {
  SAME,
  type Stored,
  StoredAs,
  type StoredForm,
  transposedType,
} from "../text/passes/stored-forms.js";
import { packedOf } from "./types.js";

/** A type of the source with all that its place says about it. */
type Source = Pick<Member, "type" | "matrixStride" | "rowMajor">;

interface Field {
  readonly name: string;
  readonly stored: Stored;
  readonly offset: number;
}

const BUFFER_ALIGNMENT = 16;

/** The greatest alignment of an address that is `offset` past one with this alignment. */
const alignmentAt = (alignment: number, offset: number): number =>
  (alignment | offset) & -(alignment | offset);

/** Unlike in other languages, a vector of three is as large as one of four. */
function natural(type: Type): Stored {
  const line = type.kind === TypeKind.Matrix ? type.element : type;
  const alignment = (type.scalar.width / 8) * (line.count === 3 ? 4 : line.count);
  return { type, form: SAME, size: line === type ? alignment : alignment * type.count, alignment };
}

function packed(type: Type): Stored {
  const alignment = type.scalar.width / 8;
  return { type: packedOf(type), form: SAME, size: alignment * type.count, alignment };
}

const withinBounds = (
  stored: Stored | undefined,
  alignment: number,
  room: number,
): Stored | undefined =>
  stored && stored.alignment <= alignment && stored.size <= room ? stored : undefined;

export class LayoutFinder {
  private readonly known = new Map<Type, Map<string, Stored | undefined>>();
  /** The structs that differ from the source's. */
  readonly variants: Type[] = [];

  constructor(
    private readonly context: TextContext,
    /** Metal writes the padding of a vector of three, and of a struct, with the rest. */
    private readonly sparesPadding: boolean,
  ) {}

  /** Undefined if its members overlap, or are not aligned. */
  ofBuffer(block: Type): Stored | undefined {
    // Metal's validation compares the size of the type with that of the buffer.
    const hasSize = block.size > 0 && !containsType(block, isRuntimeArray);
    return (
      (hasSize ? this.struct(block, BUFFER_ALIGNMENT, block.size, false) : undefined) ??
      this.struct(block, BUFFER_ALIGNMENT, Infinity, false)
    );
  }

  /** A type for an address with this alignment and this many bytes of room, if there is one. */
  private find(source: Source, alignment: number, room: number): Stored | undefined {
    const { type } = source;
    const fitting = (stored: Stored | undefined): Stored | undefined =>
      withinBounds(stored, alignment, room);
    switch (type.kind) {
      case TypeKind.Struct:
        return this.struct(type, alignment, room, false);
      case TypeKind.Array:
        return fitting(this.array(source, type.stride, alignment));
      case TypeKind.Matrix:
        return fitting(this.matrix(source, alignment));
      case TypeKind.Vector:
        return (this.isWhole(type) ? fitting(natural(type)) : undefined) ?? fitting(packed(type));
      default:
        return fitting(natural(type));
    }
  }

  private isWhole(vector: Type): boolean {
    return !this.sparesPadding || vector.count !== 3;
  }

  private matrix({ type, matrixStride, rowMajor }: Source, alignment: number): Stored | undefined {
    const lines = rowMajor ? transposedType(type) : type;
    const plain = natural(lines);
    const stored =
      plain.alignment === matrixStride &&
      plain.alignment <= alignment &&
      this.isWhole(lines.element)
        ? plain
        : this.array({ type: lines, matrixStride, rowMajor }, matrixStride, alignment);
    if (!stored || !rowMajor) return stored;
    return { ...stored, form: { kind: StoredAs.Transposed, inner: stored.form } };
  }

  /** Also for the columns of a matrix. */
  private array(source: Source, stride: number, alignment: number): Stored | undefined {
    const { module, structs } = this.context;
    const { type, matrixStride, rowMajor } = source;
    const inner = { type: type.element, matrixStride, rowMajor };
    const element = this.element(inner, stride, alignmentAt(alignment, stride));
    if (!element) return undefined;
    const array = module.arrayLike(type, element.type, stride);
    const isSame = element.form === SAME && structs.areSame(array, type);
    return {
      type: array,
      form: isSame ? SAME : { kind: StoredAs.Elements, inner: element.form },
      size: stride * type.count,
      alignment: element.alignment,
    };
  }

  /** A type whose size is exactly the stride. */
  private element(source: Source, stride: number, alignment: number): Stored | undefined {
    const { type } = source;
    if (type.kind === TypeKind.Struct) return this.struct(type, alignment, stride, true);
    const stored = this.find(source, alignment, stride);
    if (!stored || stored.size === stride) return stored;
    const first: StoredForm = { kind: StoredAs.Field, index: 0, inner: stored.form };
    const wide = isScalarOrVector(type) && natural(vectorOf(type.scalar, 4));
    if (wide && wide.size === stride && wide.alignment <= alignment)
      return { ...wide, form: type.count > 1 ? { kind: StoredAs.Prefix } : first };
    const members = this.padded([{ name: "value", stored, offset: 0 }], stride, stored.alignment);
    return { ...stored, type: structOf("Padded", members), form: first, size: stride };
  }

  private struct(type: Type, alignment: number, room: number, fills: boolean): Stored | undefined {
    // Nested structs can name one struct exponentially often.
    const known = this.known.get(type) ?? new Map<string, Stored | undefined>();
    const key = `${alignment} ${room} ${fills}`;
    this.known.set(type, known);
    if (known.has(key)) return known.get(key);
    let stored = this.arrange(type, alignment, room, fills);
    // With less alignment it is rounded up less.
    if (!stored && alignment > 1) stored = this.struct(type, alignment / 2, room, fills);
    known.set(key, stored);
    return stored;
  }

  private arrange(type: Type, limit: number, room: number, fills: boolean): Stored | undefined {
    const sorted = [...type.members].sort((a, b) => a.offset - b.offset);
    const fields: Field[] = [];
    for (const [i, member] of sorted.entries()) {
      const { name, offset } = member;
      const end = sorted.at(i + 1)?.offset ?? room;
      const stored = this.find(member, alignmentAt(limit, offset), end - offset);
      if (!stored) return undefined;
      fields.push({ name, stored, offset });
    }
    const last = fields.at(-1);
    const alignment = fields.reduce((most, { stored }) => Math.max(most, stored.alignment), 1);
    // Even an empty struct takes a byte.
    const least = last ? roundUp(last.offset + last.stored.size, alignment) : 1;
    if (least > room) return undefined;

    const size = fills ? room : least;
    const struct = structOf(type.name, this.padded(fields, size, alignment));
    const isAlike = this.context.structs.areSame(struct, type);
    const hasGaps = fields.reduce((sum, { stored }) => sum + stored.size, 0) < size;
    const isSame =
      isAlike &&
      fields.every(({ stored }, i) => stored.form === SAME && sorted[i] === type.members[i]);
    if (isSame && !(hasGaps && this.sparesPadding)) return { type, form: SAME, size, alignment };
    const indices = new Map(struct.members.map(({ offset }, index) => [offset, index]));
    const forms = new Map(fields.map(({ offset, stored }) => [offset, stored.form]));
    const parts = type.members.map(({ offset }): StoredForm => ({
      kind: StoredAs.Field,
      index: indices.get(offset) as number,
      inner: forms.get(offset) as StoredForm,
    }));
    if (!isAlike) this.variants.push(struct);
    return { type: struct, form: { kind: StoredAs.Parts, parts }, size, alignment };
  }

  /** The members, with padding wherever their own alignment would not put them at their offsets. */
  private padded(fields: readonly Field[], size: number, alignment: number): Member[] {
    const members: Member[] = [];
    let end = 0;
    const padTo = (offset: number, alignment: number): void => {
      if (roundUp(end, alignment) >= offset) return;
      members.push(new Member("padding", this.context.module.arrayOf(I8, offset - end), NOWHERE));
    };
    for (const { name, stored, offset } of fields) {
      padTo(offset, stored.alignment);
      members.push(Object.assign(new Member(name, stored.type, NOWHERE), { offset }));
      end = offset + stored.size;
    }
    padTo(size, alignment);
    return members;
  }
}
