// Finds a type that has a buffer's bytes where the source has them, for a target with one layout
// that padding can stretch, as WGSL's can. A `StoredForm` says how a type of the source is kept in the
// type that was found: as it is, widened, transposed, or in parts.
import { unsupported } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { roundUp } from "../../../ir/layout.js";
import {
  atomicOf,
  childCount,
  childType,
  F16,
  isAggregate,
  isOdd,
  isRuntimeArray,
  isScalar,
  isScalarOrVector,
  matrixOf,
  Member,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withoutArrays,
} from "../../../ir/types.js";
import type { Padding, TextContext } from "../context.js";

export const enum StoredAs {
  /** It is stored as it is. */
  Same,
  Atomic,
  /** It is one member or component of what is stored. */
  Field,
  /** Each child has its own form in what is stored. */
  Parts,
  /** Each child is an element of the array that is stored. */
  Elements,
  /** A vector is the first components of a longer one. */
  Prefix,
  /** `inner` is the form of the transposed matrix. */
  Transposed,
  /** An array's elements fill vectors of four components. */
  Packed,
}

export type StoredForm =
  | { readonly kind: StoredAs.Same | StoredAs.Atomic | StoredAs.Prefix | StoredAs.Packed }
  | { readonly kind: StoredAs.Field; readonly index: number; readonly inner: StoredForm }
  | { readonly kind: StoredAs.Parts; readonly parts: readonly StoredForm[] }
  | { readonly kind: StoredAs.Elements | StoredAs.Transposed; readonly inner: StoredForm };

export const SAME: StoredForm = { kind: StoredAs.Same };

/** Which scalars in a type are used atomically. Arrays and vectors do not count as a level. */
export interface Atomics {
  readonly members: Map<number, Atomics>;
  /** Of the integer that is stored, if this is one. */
  scalar: Type | undefined;
}

/** A type of the source with all that its place says about it. */
interface Source {
  readonly type: Type;
  readonly matrixStride: number;
  readonly rowMajor: boolean;
  readonly atomics: Atomics | undefined;
}

export interface Stored {
  readonly type: Type;
  readonly form: StoredForm;
  readonly size: number;
  readonly alignment: number;
}

/** A member of a struct that is being made. */
interface Field {
  readonly name: string;
  readonly stored: Stored;
  readonly offset: number;
}

const VEC4_BYTES = 16;
/** WGSL's limit on the members of a struct. */
const MAX_FIELDS = 1023;

/** The greatest alignment of an address that is `offset` past one with this alignment. */
const alignmentAt = (alignment: number, offset: number): number =>
  (alignment | offset) & -(alignment | offset);

function natural(type: Type): Stored {
  const bytes = (type.scalar.width || 32) / 8;
  const line = type.kind === TypeKind.Matrix ? type.element : type;
  const alignment = bytes * (line.count === 3 ? 4 : line.count);
  return {
    type,
    form: SAME,
    size: line === type ? bytes * type.count : alignment * type.count,
    alignment,
  };
}

const padding = (bytes: number): Field => ({
  name: "padding",
  stored: natural(bytes < 4 ? F16 : U32),
  offset: 0,
});

/** A buffer in which such numbers are accessed is words by now. In any other they become padding. */
export function isAllOdd(type: Type): boolean {
  const { scalar, members } = withoutArrays(type);
  return isOdd(scalar) || (members.length > 0 && members.every((each) => isAllOdd(each.type)));
}

export const transposedType = (matrix: Type): Type =>
  matrixOf(vectorOf(matrix.scalar, matrix.count), matrix.element.count);

export class FormFinder {
  /** The layout that the one declaration of each struct has been given. */
  private readonly claims = new Map<string, { layout: string; type: Type }>();
  private readonly variants = new Map<string, Type>();
  private readonly known = new Map<Type, Map<string, Stored | undefined>>();
  /** Whether the rules are those of uniform buffers, where arrays and structs align to 16 bytes. */
  private isUniform = false;
  private position: Position = 0;

  constructor(private readonly context: TextContext) {}

  ofBuffer(
    type: Type,
    atomics: Atomics | undefined,
    isUniform: boolean,
    position: Position,
  ): Stored {
    this.isUniform = isUniform;
    this.position = position;
    if (childCount(type) === 0) this.context.refuse("empty buffers", position);
    const source = { type, matrixStride: 0, rowMajor: false, atomics };
    return this.find(source, VEC4_BYTES, Infinity, true) ?? this.refuse();
  }

  private refuse(): never {
    return unsupported(
      `${this.context.target.name} cannot give a buffer this layout`,
      this.position,
      "use std140 or std430",
    );
  }

  /** One type for an address with this alignment and this many bytes of room, if there is one. */
  private find(
    source: Source,
    alignment: number,
    room: number,
    isRoot = false,
  ): Stored | undefined {
    const { type } = source;

    if (type.kind === TypeKind.Pointer) this.context.refuse("buffer addresses", this.position);
    if (isAggregate(type) && this.isUniform && alignment < VEC4_BYTES) return undefined;
    let stored: Stored | undefined;
    if (type.kind === TypeKind.Struct)
      stored = this.struct(source, alignment, room, isRoot ? undefined : 0);
    else if (type.kind === TypeKind.Array) stored = this.array(source, type.stride, alignment);
    else if (type.kind === TypeKind.Matrix) stored = this.matrix(source, alignment);
    else stored = this.vector(source, alignment);
    if (stored && stored.size <= room) return stored;
    // With less alignment it is rounded up less.
    return alignment > 2 && !isScalar(type) ? this.find(source, alignment / 2, room) : undefined;
  }

  private vector(source: Source, alignment: number): Stored | undefined {
    const { type, atomics } = source;
    const stored = natural(type);
    if (type.count > 1 && (atomics || stored.alignment > alignment)) {
      return this.isUniform ? undefined : this.array(source, type.scalar.width / 8, alignment);
    }
    if (stored.alignment > alignment) return undefined;
    return atomics
      ? { ...stored, type: atomicOf(atomics.scalar as Type), form: { kind: StoredAs.Atomic } }
      : stored;
  }

  private matrix(source: Source, alignment: number): Stored | undefined {
    const { type, matrixStride, rowMajor } = source;
    if (rowMajor) {
      const stored = this.matrix(
        { ...source, type: transposedType(type), rowMajor: false },
        alignment,
      );
      return stored && { ...stored, form: { kind: StoredAs.Transposed, inner: stored.form } };
    }
    const stored = natural(type);
    if (!source.atomics && stored.alignment === matrixStride && stored.alignment <= alignment)
      return stored;
    return this.isUniform && alignment < VEC4_BYTES
      ? undefined
      : this.array(source, matrixStride, alignment);
  }

  /** Also for the columns of a matrix and the components of a vector. */
  private array(source: Source, stride: number, alignment: number): Stored | undefined {
    const { module } = this.context;
    const { type } = source;
    if (this.isUniform && stride % VEC4_BYTES !== 0) return this.packed(type, stride);
    const element = this.element(
      { ...source, type: type.element },
      stride,
      alignmentAt(alignment, stride),
    );
    if (!element) return undefined;
    const isSame = type.kind === TypeKind.Array && element.form === SAME;
    return {
      type: module.arrayLike(type, element.type, stride),
      form: isSame ? SAME : { kind: StoredAs.Elements, inner: element.form },
      size: stride * type.count,
      alignment: element.alignment,
    };
  }

  private packed(type: Type, stride: number): Stored | undefined {
    const { element, count } = type;
    const fills =
      isScalarOrVector(element) && element.scalar.width === 32 && stride === 4 * element.count;
    if (!fills || VEC4_BYTES % stride !== 0 || count === 0) return undefined;
    const size = roundUp(stride * count, VEC4_BYTES);
    const vectors = this.context.module.arrayOf(
      vectorOf(element.scalar, 4),
      size / VEC4_BYTES,
      VEC4_BYTES,
    );
    return { type: vectors, form: { kind: StoredAs.Packed }, size, alignment: VEC4_BYTES };
  }

  /** A type of which an array has exactly this stride. */
  private element(source: Source, stride: number, alignment: number): Stored | undefined {
    const { type, atomics } = source;
    if (type.kind === TypeKind.Struct) return this.struct(source, alignment, stride, stride);
    const stored = this.find(source, alignment, stride);
    if (stored && roundUp(stored.size, stored.alignment) === stride) return stored;

    const wide = isScalarOrVector(type) && !atomics ? natural(vectorOf(type.scalar, 4)) : undefined;
    if (wide?.size === stride && wide.alignment <= alignment) {
      return {
        ...wide,
        form:
          type.count > 1
            ? { kind: StoredAs.Prefix }
            : { kind: StoredAs.Field, index: 0, inner: SAME },
      };
    }
    const fields: Field[] = [];
    const form = this.addField(fields, "value", source, 0, alignment, stride);
    const wrapper = this.assemble(undefined, fields, stride);
    return wrapper && { ...wrapper, form };
  }

  /** `size` is what it must be padded to: 0 for what its place needs, or undefined for the root. */
  private struct(
    source: Source,
    alignment: number,
    room: number,
    size: number | undefined,
  ): Stored | undefined {
    const { type, atomics } = source;
    // Nested structs can name one struct exponentially often.
    const key = `${alignment} ${room} ${size} ${this.isUniform}`;
    const known = (!atomics && this.known.get(type)) || new Map<string, Stored | undefined>();
    if (!atomics) this.known.set(type, known);
    if (known.has(key)) return known.get(key);

    const fields: Field[] = [];
    const parts: StoredForm[] = [];
    const order = mapped(type.members, (_, i) => i).sort(
      (a, b) => type.members[a].offset - type.members[b].offset,
    );
    order.forEach((index, i) => {
      const { name, offset } = type.members[index];
      const end = i + 1 < order.length ? type.members[order[i + 1]].offset : room;
      const member = this.child(source, index).source;
      parts[index] = this.addField(
        fields,
        name,
        member,
        offset,
        alignmentAt(alignment, offset),
        end - offset,
      );
    });
    if (size === undefined && fields.length === 0) fields.push(padding(4));
    const isSame = parts.every(
      (part, i) => part.kind === StoredAs.Field && part.index === i && part.inner === SAME,
    );
    const last = fields.at(-1);
    if (size === 0 && last && this.isUniform)
      size = roundUp(last.offset + last.stored.size, VEC4_BYTES);
    const stored = this.assemble(type, fields, size, isSame);
    const form: StoredForm =
      stored && this.context.structs.areSame(stored.type, type)
        ? SAME
        : { kind: StoredAs.Parts, parts };
    known.set(key, stored && Object.assign(stored, { form }));
    return known.get(key);
  }

  private child(source: Source, index: number): { source: Source; offset: number } {
    const { type, matrixStride, atomics } = source;
    if (type.kind === TypeKind.Struct) {
      const member = type.members[index];
      const { matrixStride, rowMajor, offset } = member;
      return {
        source: { type: member.type, matrixStride, rowMajor, atomics: atomics?.members.get(index) },
        offset,
      };
    }
    const stride =
      type.kind === TypeKind.Array
        ? type.stride
        : type.kind === TypeKind.Matrix
          ? matrixStride
          : type.scalar.width / 8;
    return { source: { ...source, type: childType(type, index) }, offset: index * stride };
  }

  /** Adds one member for the source or, where no type fits, one for each of its parts. */
  private addField(
    fields: Field[],
    name: string,
    source: Source,
    offset: number,
    alignment: number,
    room: number,
  ): StoredForm {
    const { type } = source;
    if (isAllOdd(type)) return { kind: StoredAs.Parts, parts: [] };
    const stored = this.find(source, alignment, room);
    if (stored) {
      if (fields.length === 0 && offset > 0) fields.push(padding(offset));
      const index = fields.push({ name, stored, offset }) - 1;
      return { kind: StoredAs.Field, index, inner: stored.form };
    }
    if (isScalar(type) || isRuntimeArray(type) || fields.length + childCount(type) > MAX_FIELDS)
      this.refuse();
    if (type.kind === TypeKind.Matrix && source.rowMajor) {
      const transposed = { ...source, type: transposedType(type), rowMajor: false };
      return {
        kind: StoredAs.Transposed,
        inner: this.addField(fields, name, transposed, offset, alignment, room),
      };
    }
    const children = Array.from({ length: childCount(type) }, (_, i) => this.child(source, i));
    const parts = children.map((child, i) => {
      const suffix = type.kind === TypeKind.Vector ? "xyzw"[i] : type.members[i]?.name || i;
      const end = children[i + 1]?.offset ?? room;
      const at = offset + child.offset;
      return this.addField(
        fields,
        `${name}_${suffix}`,
        child.source,
        at,
        alignmentAt(alignment, child.offset),
        end - child.offset,
      );
    });
    return { kind: StoredAs.Parts, parts };
  }

  /** Makes the struct, with the padding that puts each field at its offset. */
  private assemble(
    original: Type | undefined,
    fields: Field[],
    size: number | undefined,
    isSame = false,
  ): Omit<Stored, "form"> | undefined {
    const last = fields.at(-1);
    // An empty struct is kept in parts, of which it has none.
    if (!last) return undefined;
    const paddings = mapped(fields, (): Padding => ({}));
    let alignment = Math.max(...mapped(fields, ({ stored }) => stored.alignment));
    const naturalSize = roundUp(last.offset + last.stored.size, alignment);
    if (size && (size < naturalSize || size % alignment !== 0)) return undefined;
    fields.forEach(({ stored, offset }, i) => {
      const next = fields[i + 1];
      const end = offset + stored.size;
      if (
        next
          ? roundUp(end, next.stored.alignment) === next.offset
          : !size || roundUp(end, alignment) === size
      )
        return;
      // Only in the outermost struct, as naga forgets an alignment that an inner one was given.
      if (this.isUniform && size === undefined && roundUp(end, VEC4_BYTES) === next.offset) {
        paddings[i + 1].alignment = VEC4_BYTES;
        alignment = VEC4_BYTES;
      } else {
        paddings[i].size = (next?.offset ?? size) - offset;
      }
    });

    const members = mapped(fields, ({ name, stored, offset }, i) => {
      const member = new Member(name, stored.type, this.position);
      member.offset = offset;
      if (paddings[i].size || paddings[i].alignment) this.context.paddings.set(member, paddings[i]);
      return member;
    });
    const type = this.declare(
      structOf(original?.name ?? "Padded", members),
      mapped(paddings, ({ alignment, size }) => `${alignment} ${size}`).join(),
      isSame,
    );
    return { type, size: size || roundUp(naturalSize, alignment), alignment };
  }

  /** The first layout of a struct goes on its one declaration. Any other needs a second struct. */
  private declare(struct: Type, layout: string, isSame: boolean): Type {
    const { structs } = this.context;
    const key = structs.keyOf(struct);
    const claim = this.claims.get(key);
    if (claim?.layout === layout) return claim.type;
    if (isSame && !claim) {
      this.claims.set(key, { layout, type: structs.canonical(struct) });
      return struct;
    }
    const variant = this.variants.get(key + layout) ?? struct;
    this.variants.set(key + layout, variant);
    structs.isolate(variant);
    return variant;
  }
}
