// Arrays that are declared without a size. The highest constant index gives them one at the end,
// unless a buffer or a descriptor set decides it at run time.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { isRuntimeArray, type Member, type Type } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Kind, type Variable } from "../../shared/tree.js";
import { MAX_DRAW_BUFFERS } from "../language/features.js";
import { isPerVertex, type Shader } from "./shader.js";

export type Holder = Variable | Member;

const DESCRIPTOR_STORAGE = [
  StorageClass.UniformConstant,
  StorageClass.Uniform,
  StorageClass.StorageBuffer,
];

const holderOf = ({ kind, operands, member, variable }: Expression): Holder =>
  kind === Kind.Member ? operands[0].type.members[member] : (variable as Variable);

export class ImplicitArrays {
  /** The size that each one needs so far. */
  private sizes: Map<Holder, number> | undefined = undefined;
  private bufferTails: Set<Holder> | undefined = undefined;

  constructor(private readonly shader: Shader) {}

  /** Whether there has been one, so that the type of something declared may still change. */
  get exist(): boolean {
    return this.sizes !== undefined;
  }

  /** Takes note of any variable or member, and keeps those that lack a size. */
  watch(holder: Holder): void {
    if (isRuntimeArray(holder.type)) (this.sizes ??= new Map()).set(holder, 0);
  }

  /** The last member of a storage buffer. */
  leaveToBuffer(member: Member): void {
    (this.bufferTails ??= new Set()).add(member);
  }

  isSizedByBuffer(array: Expression): boolean {
    return this.bufferTails?.has(holderOf(array)) ?? false;
  }

  noteIndex(array: Expression, index: Expression): void {
    const holder = holderOf(array);
    const needed = this.sizes?.get(holder);
    if (needed === undefined) return;
    const highest =
      index.value ?? (holder.name === "gl_FragData" ? MAX_DRAW_BUFFERS - 1 : undefined);
    if (highest !== undefined) {
      this.sizes?.set(holder, Math.max(needed, Number(highest) + 1));
      return;
    }
    const { variable } = array;
    // The stage's layout will size it, however late that is declared.
    if (variable && isPerVertex(this.shader, variable)) return;
    if (!variable || !DESCRIPTOR_STORAGE.includes(variable.storage)) {
      const message = `'${holder.name}' needs a size before a variable can index it`;
      fail("unsized-array", message, index.position);
    }
    const what = "an array of resources without a size";
    this.shader.language.require(
      "EXT_nonuniform_qualifier EXT_descriptor_heap",
      what,
      index.position,
    );
    this.sizes?.delete(holder);
  }

  /** Gives it a size, which must cover the indices that were used. */
  resize(holder: Holder, type: Type, position: Position): void {
    const needed = this.sizes?.get(holder) ?? 0;
    if (needed > type.count && !type.countValue) {
      const message = `'${holder.name}' has ${type.count} elements, and index ${needed - 1} is used`;
      fail("index-out-of-range", message, position);
    }
    this.sizes?.delete(holder);
    holder.type = type;
  }

  settle(): void {
    if (!this.sizes) return;
    for (const [holder, size] of this.sizes) {
      holder.type = this.shader.module.arrayOf(holder.type.element, Math.max(size, 1));
    }
  }
}
