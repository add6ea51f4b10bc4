// Where the members of buffers go.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { Layout, type LayoutRules, SCALAR, STD140, STD430 } from "../../../ir/layout.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import type { Variable } from "../../shared/tree.js";
import { Storage } from "../syntax/qualifier-words.js";
import type { LayoutList, Qualifiers } from "../syntax/qualifiers.js";
import type { Shader } from "./shader.js";

export interface Packing {
  readonly rules: LayoutRules;
  readonly rowMajor: boolean;
}

/** OpenGL leaves `shared` and `packed` to the implementation. */
const RULES: Record<string, LayoutRules> = {
  std140: STD140,
  std430: STD430,
  scalar: SCALAR,
  shared: STD140,
  packed: STD140,
};
const RULE_NAMES = ["std140", "std430", "scalar", "shared", "packed"];
const MATRIX_ORDERS = ["row_major", "column_major"];

const MAX_BLOCK_SIZE = 2 ** 32;

export function takeRowMajor(layout: LayoutList): boolean | undefined {
  const order = layout.take(MATRIX_ORDERS);
  return order && order.name === "row_major";
}

export class BufferLayouts {
  private defaults: Map<Storage, Packing> | undefined = undefined;
  private layouts: Map<LayoutRules, Layout> | undefined = undefined;

  constructor(private readonly shader: Shader) {}

  /** Push constants and shader records take their word's default matrix order, but not its rules. */
  takePacking({ layout, storage }: Qualifiers, takesDefaultRules = true): Packing {
    const isUniform = takesDefaultRules && storage === Storage.Uniform;
    const byDefault = this.defaults?.get(storage);
    const defaultRules = takesDefaultRules ? byDefault?.rules : undefined;
    const chosen = layout.take(RULE_NAMES);
    if (isUniform && chosen?.name === "std430") {
      const what = "std430 in a uniform block";
      this.shader.language.require("EXT_scalar_block_layout", what, chosen.position);
    }
    return {
      rules: chosen ? RULES[chosen.name] : (defaultRules ?? (isUniform ? STD140 : STD430)),
      rowMajor: takeRowMajor(layout) ?? byDefault?.rowMajor ?? false,
    };
  }

  setDefault(qualifiers: Qualifiers): void {
    const packing = this.takePacking(qualifiers);
    (this.defaults ??= new Map()).set(qualifiers.storage, packing);
  }

  /** Gives a block variable, or an array of blocks, its type in memory. */
  store(variable: Variable, packing: Packing): void {
    variable.storedType = this.stored(variable.type, packing);
  }

  private stored(type: Type, packing: Packing): Type {
    if (type.kind !== TypeKind.Array) return this.place(type, packing).type;
    return this.shader.module.arrayLike(type, this.stored(type.element, packing));
  }

  private layoutFor(rules: LayoutRules): Layout {
    const { memberTraits, module } = this.shader;
    const layouts = (this.layouts ??= new Map());
    if (!layouts.has(rules)) {
      layouts.set(rules, new Layout(module, rules, (member) => memberTraits.get(member)));
    }
    return layouts.get(rules) as Layout;
  }

  /** The size is up to the end of the last member. */
  place(block: Type, { rules, rowMajor }: Packing): { type: Type; size: number } {
    const layout = this.layoutFor(rules);
    const { type } = layout.place(block, rowMajor);
    let hasOffsets = false;
    const extents = mapped(block.members, (member, i) => {
      const traits = this.shader.memberTraits.get(member);
      const { size, alignment } = layout.place(member.type, traits?.rowMajor ?? rowMajor);
      hasOffsets ||= traits?.offset !== undefined;
      if ((traits?.offset ?? 0) % alignment !== 0) {
        const message = `the offset of '${member.name}' must be a multiple of ${alignment}`;
        fail("bad-layout", message, member.position);
      }
      return { member, start: type.members[i].offset, size };
    });
    if (hasOffsets) extents.sort((a, b) => a.start - b.start);

    let end = 0;
    for (const { member, start, size } of extents) {
      if (start < end)
        fail("bad-layout", `'${member.name}' overlaps another member`, member.position);
      end = start + size;
      if (end > MAX_BLOCK_SIZE) fail("limit-exceeded", "a block holds 4 GiB", member.position);
    }
    return { type, size: end };
  }
}
