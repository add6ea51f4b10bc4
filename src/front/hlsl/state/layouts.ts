// Where a buffer's members go, under each of DXC's four sets of rules.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { Layout, type LayoutRules, type Placement, STD140, STD430 } from "../../../ir/layout.js";
import type { Module } from "../../../ir/module.js";
import {
  containsType,
  Member,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { HlslLayout, HlslOptions } from "../options.js";
import type { Offset } from "../syntax/ast.js";
import { type HlslType, identifierFor } from "./types.js";

const REGISTERS: LayoutRules = { packsVectors: true, aggregateAlignment: 16, relaxesVectors: true };
/** As in C: a struct ends with the padding that an array of it would need. */
const NATURAL: LayoutRules = { packsVectors: true, aggregateAlignment: 1, padsStructs: true };

/** For uniform buffers, then for all others. */
const RULES: Record<HlslLayout, readonly [LayoutRules, LayoutRules]> = {
  vulkan: [
    { packsVectors: false, aggregateAlignment: 16, relaxesVectors: true },
    { packsVectors: false, aggregateAlignment: 1, relaxesVectors: true },
  ],
  directx: [REGISTERS, NATURAL],
  opengl: [STD140, STD430],
  scalar: [NATURAL, NATURAL],
};

const LAID_OUT: readonly StorageClass[] = [
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.PushConstant,
  StorageClass.ShaderRecordBufferKHR,
];

const MAX_OFFSET = 0x7fffffff;

/** What a member's declaration says, where that is not the default. */
interface Placing {
  readonly offset: Offset | undefined;
  readonly byRows: boolean;
}

export class Layouts {
  private placings: Map<Member, Placing> | undefined = undefined;
  private addresses: { type: HlslType; alignment: number; pointer: Type }[] | undefined = undefined;
  private uniform: Layout | undefined = undefined;
  private storage: Layout | undefined = undefined;
  private natural: Layout | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly options: HlslOptions,
  ) {}

  wish(member: Member, byRows: boolean, offset?: Offset): void {
    if (offset || byRows) (this.placings ??= new Map()).set(member, { offset, byRows });
  }

  /** As `sizeof` and byte-address buffers see a type. */
  packed(type: HlslType): Placement {
    this.natural ??= new Layout(this.module, NATURAL, (member) => ({
      offset: this.placings?.get(member)?.offset?.bytes,
    }));
    return this.natural.place(type.ir);
  }

  /** What a pointer into this storage points to. */
  pointee(type: Type, storage: StorageClass): Type {
    return LAID_OUT.includes(storage) ? this.layoutOf(storage).place(type).type : type;
  }

  /** Whether constants in this storage are packed into Direct3D's registers, as a tbuffer's are too. */
  private hasRegisters(storage: StorageClass): boolean {
    const isBuffer = storage === StorageClass.Uniform || storage === StorageClass.StorageBuffer;
    return isBuffer && this.options.layout === "directx";
  }

  /** `block`, for a buffer of constants. */
  constants(struct: Type, storage: StorageClass): Type {
    return this.block(struct, this.hasRegisters(storage) ? StorageClass.Uniform : storage);
  }

  /** The stored form of a buffer whose contents are these members. */
  block(struct: Type, storage: StorageClass): Type {
    const layout = this.layoutOf(storage);
    struct.isBlock = true;
    if (!this.placings) return layout.place(struct).type;
    placeAfterExplicit(layout, struct.members, this.placings);
    const { type } = layout.place(struct);
    checkOffsets(type, this.placings, new Set());
    return type;
  }

  /** A block of a struct's members. The struct itself may also be a member, where it is no block. */
  blockLike(struct: Type, storage: StorageClass): Type {
    const block = this.constants(structOf(struct.name, struct.members), storage);
    block.logical = struct;
    return block;
  }

  /** A pointer to a value at a device address. It points to a block, whose one member is the value. */
  addressOf(type: HlslType, alignment: number, position: Position): Type {
    const known = (this.addresses ??= []).find(
      (each) => each.type === type && each.alignment === alignment,
    );
    if (known) return known.pointer;
    const member = new Member("value", type.ir, position);
    this.wish(member, this.options.isRowMajor);
    const block = this.block(
      structOf(`${identifierFor(type.name)}Address`, [member]),
      StorageClass.PhysicalStorageBuffer,
    );
    block.alignment = Math.max(alignment, scalarAlignment(block));
    const pointer = pointerTo(block, StorageClass.PhysicalStorageBuffer);
    this.addresses.push({ type, alignment, pointer });
    return pointer;
  }

  private layoutOf(storage: StorageClass): Layout {
    const [uniform, other] = RULES[this.options.layout];
    return storage === StorageClass.Uniform
      ? (this.uniform ??= this.layoutFor(uniform))
      : (this.storage ??= this.layoutFor(other));
  }

  private layoutFor(rules: LayoutRules): Layout {
    return new Layout(this.module, rules, (member) => {
      const placing = this.placings?.get(member);
      // A row of HLSL is a column of the IR, so the two words swap their meanings.
      return { offset: placing?.offset?.bytes, rowMajor: !placing?.byRows };
    });
  }
}

/**
 * A member that asks for no offset follows the one before it. But it follows all that ask for one
 * if a `register(cN)` is among them, or a `packoffset` that goes backwards.
 */
function placeAfterExplicit(
  layout: Layout,
  members: readonly Member[],
  placings: Map<Member, Placing>,
): void {
  const offsetOf = (member: Member): Offset | undefined => placings.get(member)?.offset;
  const source = members
    .map((member) => offsetOf(member)?.source)
    .find((s) => s && s !== "attribute");
  if (!source) return;
  const placed = (list: readonly Member[]): readonly Member[] =>
    layout.place(structOf("", list)).type.members;
  const goesBack = (member: Member, i: number, all: readonly Member[]): boolean =>
    i > 0 && member.offset < all[i - 1].offset + extentOf(all[i - 1].type, all[i - 1]);
  if (source === "packoffset" && !placed(members).some(goesBack)) return;

  const rank = (member: Member): number => offsetOf(member)?.bytes ?? Number.MAX_VALUE;
  const sorted = [...members].sort((a, b) => rank(a) - rank(b));
  placed(sorted).forEach(({ offset: bytes }, i) => {
    const byRows = placings.get(sorted[i])?.byRows ?? false;
    placings.set(sorted[i], { byRows, offset: { bytes, source } });
  });
}

/** The bytes that a member covers, without the padding at its end. */
function extentOf(type: Type, member: Member): number {
  const { kind, count, element, scalar } = type;
  if (kind === TypeKind.Struct)
    return type.members.reduce(
      (end, each) => Math.max(end, each.offset + extentOf(each.type, each)),
      0,
    );
  if (kind === TypeKind.Array)
    return Math.max(count - 1, 0) * type.stride + extentOf(element, member);
  const line = (count * scalar.width) / 8;
  if (kind !== TypeKind.Matrix) return line;
  return member.rowMajor
    ? (element.count - 1) * member.matrixStride + line
    : count * member.matrixStride;
}

/** The offsets that the user gives must be ones that Vulkan can have under some layout. */
function checkOffsets(struct: Type, placings: Map<Member, Placing>, seen: Set<Type>): void {
  if (struct.kind !== TypeKind.Struct || seen.has(struct)) return;
  seen.add(struct);
  for (const { type } of struct.members) checkOffsets(withoutArrays(type), placings, seen);
  if (!struct.logical.members.some((member) => placings.get(member)?.offset !== undefined)) return;
  let previous: Member | undefined;
  for (const member of [...struct.members].sort((a, b) => a.offset - b.offset)) {
    const { name, type, offset, position } = member;
    const bytes = scalarAlignment(type);
    if (offset % bytes !== 0 || offset > MAX_OFFSET) {
      fail("invalid-offset", `'${name}' cannot be at offset ${offset}`, position, {
        hint: `an offset is a multiple of ${bytes}, below 2 GB`,
      });
    }
    if (previous && offset < previous.offset + extentOf(previous.type, previous)) {
      fail("invalid-offset", `'${name}' at offset ${offset} overlaps '${previous.name}'`, position);
    }
    previous = member;
  }
}

function scalarAlignment(type: Type): number {
  const holds = (width: number): boolean =>
    containsType(type, ({ scalar }) => scalar.width === width);
  return ([64, 32, 16].find(holds) ?? 8) / 8;
}
