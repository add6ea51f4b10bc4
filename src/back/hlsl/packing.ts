// Finds the padding with which HLSL puts a struct's members where the source has them. A constant
// buffer packs them into registers of 16 bytes, and a structured buffer packs them as C does.

import { roundUp } from "../../ir/layout.js";
import { Module } from "../../ir/module.js";
import {
  containsType,
  isBasic,
  Member,
  Type,
  TypeKind,
  U16,
  U32,
  vectorOf,
  withoutArrays,
} from "../../ir/types.js";
import { arranged, type Arrangement } from "../../lower/shared/words.js";
import { HlslContext } from "./context.js";
import { modelOfScalar } from "./types.js";

export const enum Rules {
  Registers,
  Natural,
}

/** What the declaration of a struct says besides its members. */
export interface Packing {
  /** The fillers in front of each member, and last those at the end. */
  readonly fillers: readonly (readonly Type[])[];
  /** By member: whether the IR's matrices lie row by row, and so HLSL's column by column. */
  readonly rowMajor: readonly boolean[];
}

interface Extent {
  /** Without the padding that an array would add. */
  readonly size: number;
  readonly alignment: number;
}

export const REGISTER_BYTES = 16;

/** Each fills its bytes under either of the rules. */
function fillersBetween(module: Module, start: number, end: number): Type[] {
  const fillers: Type[] = [];
  while (start < end) {
    const inRegister = Math.min(end - start, REGISTER_BYTES - (start % REGISTER_BYTES));
    const registers =
      inRegister === REGISTER_BYTES ? Math.floor((end - start) / REGISTER_BYTES) : 0;
    const words = start % 4 === 0 ? inRegister >> 2 : 0;
    const line = words > 0 ? vectorOf(U32, words) : U16;
    fillers.push(registers > 1 ? module.arrayOf(line, registers, REGISTER_BYTES) : line);
    start += registers * REGISTER_BYTES || words * 4 || 2;
  }
  return fillers;
}

const isAlike = (a: Packing, b: Packing): boolean =>
  a.rowMajor.every((each, i) => each === b.rowMajor[i]) &&
  a.fillers.every(
    (list, i) =>
      list.length === b.fillers[i].length && list.every((each, k) => each === b.fillers[i][k]),
  );

export class Packer {
  /** By the source's own type, of which several can share a declaration. */
  private readonly packings = new Map<Type, Packing>();
  private readonly isolated = new Set<Type>();
  /** By `Rules`. Nested structs can name one struct exponentially often. */
  private readonly extents = [
    new Map<Type, Extent | undefined>(),
    new Map<Type, Extent | undefined>(),
  ];

  constructor(private readonly context: HlslContext) {}

  /** Keeps all padding out of a struct that other shaders must declare alike. */
  keepPlain(type: Type): void {
    containsType(type, (part) => {
      if (part.kind !== TypeKind.Struct || this.packings.has(part)) return false;
      const rowMajor = part.members.map(() => false);
      this.claim(part, { fillers: [...rowMajor, false].map(() => []), rowMajor });
      return false;
    });
  }

  /** Where a member may start that follows so many bytes. */
  offsetAfter(end: number, type: Type, { size, alignment }: Extent, rules: Rules): number {
    const offset = roundUp(end, alignment);
    const crosses =
      type.kind === TypeKind.Vector && (offset % REGISTER_BYTES) + size > REGISTER_BYTES;
    return crosses && rules === Rules.Registers ? roundUp(offset, REGISTER_BYTES) : offset;
  }

  /** Undefined if HLSL cannot have the type so. `stride` is that of the array that it is in. */
  extentOf(type: Type, holder: Arrangement, rules: Rules, stride = 0): Extent | undefined {
    const { kind, count, element, scalar } = type;
    if (kind === TypeKind.Struct) return this.struct(type, rules, stride);
    const least = rules === Rules.Registers ? REGISTER_BYTES : 1;
    const repeated = (
      line: Extent | undefined,
      lines: number,
      step: number,
    ): Extent | undefined => {
      if (!line || lines === 0 || roundUp(line.size, least) !== step) return undefined;
      return { size: step * (lines - 1) + line.size, alignment: Math.max(line.alignment, least) };
    };
    if (kind === TypeKind.Array)
      return repeated(this.extentOf(element, holder, rules, type.stride), count, type.stride);
    if (!isBasic(type) || modelOfScalar(scalar) > this.context.model) return undefined;
    const bytes = scalar.width / 8;
    if (kind !== TypeKind.Matrix) return { size: bytes * count, alignment: bytes };
    const [lines, length] = holder.rowMajor ? [element.count, count] : [count, element.count];
    return repeated({ size: bytes * length, alignment: bytes }, lines, holder.matrixStride);
  }

  private struct(struct: Type, rules: Rules, stride: number): Extent | undefined {
    const known = this.extents[rules];
    if (known.has(struct)) return known.get(struct);
    const { members } = struct;
    const extents = members.map((member) => this.extentOf(member.type, member, rules));
    let extent: Extent | undefined;
    if (members.length > 0 && extents.every((each) => each !== undefined)) {
      const packing = this.packings.get(struct) ?? this.pack(members, extents, rules, stride);
      extent = this.measure(members, extents, packing, rules);
      if (extent && !this.packings.has(struct)) this.claim(struct, packing);
    }
    known.set(struct, extent);
    return extent;
  }

  private pack(
    members: readonly Member[],
    extents: Extent[],
    rules: Rules,
    stride: number,
  ): Packing {
    const { module } = this.context;
    let end = 0;
    const fillers = members.map(({ type, offset }, i) => {
      const isNatural = this.offsetAfter(end, type, extents[i], rules) === offset;
      const before = isNatural ? [] : fillersBetween(module, end, offset);
      end = offset + extents[i].size;
      return before;
    });
    const isWhole = rules === Rules.Registers && roundUp(end, REGISTER_BYTES) >= stride;
    fillers.push(isWhole ? [] : fillersBetween(module, end, stride));
    return { fillers, rowMajor: members.map(({ rowMajor }) => rowMajor) };
  }

  /** Lays the declaration out as HLSL will, and gives undefined if a member is then misplaced. */
  private measure(
    members: readonly Member[],
    extents: Extent[],
    packing: Packing,
    rules: Rules,
  ): Extent | undefined {
    let end = 0;
    let alignment = rules === Rules.Registers ? REGISTER_BYTES : 1;
    const add = (type: Type, extent: Extent | undefined): number => {
      if (!extent) return (end = NaN);
      const offset = this.offsetAfter(end, type, extent, rules);
      end = offset + extent.size;
      alignment = Math.max(alignment, extent.alignment);
      return offset;
    };
    const fits = packing.fillers.every((fillers, i) => {
      for (const filler of fillers) add(filler, this.extentOf(filler, arranged(filler), rules));
      const member = members.at(i);
      if (!member) return end > 0;
      return (
        add(member.type, extents[i]) === member.offset && member.rowMajor === packing.rowMajor[i]
      );
    });
    return fits
      ? { size: rules === Rules.Natural ? roundUp(end, alignment) : end, alignment }
      : undefined;
  }

  /** The first packing of a struct goes on its one declaration. Any other needs a second struct. */
  claim(struct: Type, packing: Packing, isOwn = false): void {
    const { structs, packings } = this.context;
    const holdsIsolated = struct.members.some(({ type }) => this.isolated.has(withoutArrays(type)));
    const claimed = !isOwn && !holdsIsolated && packings.get(structs.canonical(struct));
    if (claimed === false || (claimed && !isAlike(claimed, packing))) {
      structs.isolate(struct);
      this.isolated.add(struct);
    }
    this.packings.set(struct, packing);
    packings.set(structs.canonical(struct), packing);
  }
}
