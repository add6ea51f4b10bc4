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
import { hasRows, HlslType, innermost, isFloat } from "../types.js";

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

/** What a member's declaration says, where that is not the default. */
interface Placing {
  readonly offset: number | undefined;
  readonly byRows: boolean;
  /** The IR has no such matrix, and an array of rows cannot be stored by columns. */
  readonly isUnplaceable: boolean;
}

export class Layouts {
  private placings: Map<Member, Placing> | undefined = undefined;
  private uniform: Layout | undefined = undefined;
  private storage: Layout | undefined = undefined;
  private natural: Layout | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly options: HlslOptions,
  ) {}

  wish(member: Member, type: HlslType, offset: number | undefined, byRows: boolean): void {
    const leaf = innermost(type);
    const isUnplaceable = hasRows(leaf) && !isFloat(leaf) && !byRows;
    if (offset === undefined && !byRows && !isUnplaceable) return;
    (this.placings ??= new Map()).set(member, { offset, byRows, isUnplaceable });
  }

  /** As `sizeof` and byte-address buffers see a type. */
  packed(type: HlslType): Placement {
    return (this.natural ??= new Layout(this.module, NATURAL)).place(type.ir);
  }

  /** The stored form of a buffer whose contents are these members. */
  block(struct: Type, storage: StorageClass): Type {
    const [uniform, other] = RULES[this.options.layout];
    const layout =
      storage === StorageClass.Uniform
        ? (this.uniform ??= this.layoutFor(uniform))
        : (this.storage ??= this.layoutFor(other));
    struct.isBlock = true;
    if (this.placings) placeAfterExplicit(layout, struct.members, this.placings);
    return layout.place(struct).type;
  }

  private layoutFor(rules: LayoutRules): Layout {
    return new Layout(this.module, rules, (member) => this.wishesOf(member));
  }

  /** A row of HLSL is a column of the IR, so the two words swap their meanings. */
  private wishesOf(member: Member): MemberWishes {
    const placing = this.placings?.get(member);
    if (placing?.isUnplaceable) {
      const message = "a column-major matrix in a buffer must hold floats";
      fail("unsupported-feature", message, member.position, { hint: "declare it row_major" });
    }
    return { offset: placing?.offset, rowMajor: !placing?.byRows };
  }
}

/** Members that ask for no offset follow all those that ask for one. */
function placeAfterExplicit(
  layout: Layout,
  members: readonly Member[],
  placings: Map<Member, Placing>,
): void {
  const offsetOf = (member: Member): number => placings.get(member)?.offset ?? Number.MAX_VALUE;
  const sorted = [...members].sort((a, b) => offsetOf(a) - offsetOf(b));
  if (sorted.every((member, i) => member === members[i])) return;
  layout.place(structOf("", sorted)).type.members.forEach(({ offset }, i) => {
    placings.set(sorted[i], {
      byRows: false,
      isUnplaceable: false,
      ...placings.get(sorted[i]),
      offset,
    });
  });
}
