// Where a buffer's members go, under each of DXC's four sets of rules.
import { fail } from "../../../base/diagnostics.js";
import {
  Layout,
  type LayoutRules,
  type MemberWishes,
  type Placement,
  SCALAR,
  STD140,
  STD430,
} from "../../../ir/layout.js";
import { Module } from "../../../ir/module.js";
import { Member, structOf, Type } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { HlslLayout, HlslOptions } from "../options.js";
import { HlslType } from "../types.js";

const NATURAL: LayoutRules = { packsVectors: true, aggregateAlignment: 1, padsStructs: true };

/** For uniform buffers, then for all others. */
const RULES: Record<HlslLayout, readonly [LayoutRules, LayoutRules]> = {
  vulkan: [
    { packsVectors: false, aggregateAlignment: 16, relaxesVectors: true },
    { packsVectors: false, aggregateAlignment: 1, relaxesVectors: true },
  ],
  directx: [{ packsVectors: true, aggregateAlignment: 16, relaxesVectors: true }, NATURAL],
  opengl: [STD140, STD430],
  scalar: [SCALAR, SCALAR],
};

export class Layouts {
  private readonly wishes = new Map<Member, MemberWishes>();
  /** The IR has no such matrix, and an array of rows cannot be stored by columns. */
  private readonly unplaceable = new Set<Member>();
  private readonly uniform: Layout;
  private readonly storage: Layout;
  private readonly natural: Layout;

  constructor(module: Module, options: HlslOptions) {
    const [uniform, storage] = RULES[options.layout];
    const wishesOf = (member: Member): MemberWishes | undefined => {
      if (!this.unplaceable.has(member)) return this.wishes.get(member);
      return fail(
        "unsupported-feature",
        "a column-major matrix in a buffer must hold floats",
        member.position,
        { hint: "declare it row_major" },
      );
    };
    this.uniform = new Layout(module, uniform, wishesOf);
    this.storage = new Layout(module, storage, wishesOf);
    this.natural = new Layout(module, NATURAL);
  }

  /** A row of HLSL is a column of the IR, so the two words swap their meanings. */
  wish(
    member: Member,
    offset: number | undefined,
    byRows: boolean,
    isNonFloatMatrix: boolean,
  ): void {
    this.wishes.set(member, { offset, rowMajor: !byRows });
    if (isNonFloatMatrix && !byRows) this.unplaceable.add(member);
  }

  /** As `sizeof` and byte-address buffers see a type. */
  packed(type: HlslType): Placement {
    return this.natural.place(type.ir);
  }

  /** The stored form of a buffer whose contents are these members. */
  block(struct: Type, storage: StorageClass): Type {
    const layout = storage === StorageClass.Uniform ? this.uniform : this.storage;
    struct.isBlock = true;
    this.placeAfterExplicit(layout, struct.members);
    return layout.place(struct).type;
  }

  /** Members that ask for no offset follow all those that ask for one. */
  private placeAfterExplicit(layout: Layout, members: readonly Member[]): void {
    const offsetOf = (member: Member): number =>
      this.wishes.get(member)?.offset ?? Number.MAX_VALUE;
    const sorted = [...members].sort((a, b) => offsetOf(a) - offsetOf(b));
    if (sorted.every((member, i) => member === members[i])) return;
    layout.place(structOf("", sorted)).type.members.forEach(({ offset }, i) => {
      this.wishes.set(sorted[i], { ...this.wishes.get(sorted[i]), offset });
    });
  }
}
