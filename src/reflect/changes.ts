// What the lowerings did to a module's interface. Reflection reads it beside the lowered module.
import type { Instruction } from "../ir/instruction.js";
import type { EntryPoint } from "../ir/module.js";
import { COMPARISON_SAMPLER, type Type } from "../ir/types.js";
import { Use } from "../ir/uses.js";
import type { ResourceKind } from "./reflection.js";

/** Where a resource of the output comes from. */
export interface Origin {
  /** The source's variable. Only its name, position and annotations still say what they did. */
  readonly source: Instruction;
  /** Its indices, if the source is an array of resources. */
  readonly element: readonly number[];
  /** Set if it is not what the source declared, or only half of that. */
  readonly role?: "texture" | "sampler" | "push-constants" | "immediate";
  /** For the sampler of a combined sampler: the texture. */
  readonly texture?: Instruction;
  /** For a combined sampler that was made from a texture: the sampler, or null if it needs none. */
  readonly sampler?: Instruction | null;
  /** Where the source had it, if the variable itself was moved. */
  readonly binding?: { group: number; binding: number };
  /** What the source declared, if the target has no such resource. */
  readonly kind?: ResourceKind;
  /** For a storage buffer that stands for a texel buffer. */
  readonly format?: string;
  /** The other buffers that had its binding, and are no globals any more. */
  readonly views?: readonly Instruction[];
}

export class Changes {
  /** For the globals that were split, added or moved. Any other is its own origin. */
  readonly origins = new Map<Instruction, Origin>();
  /** For the buffers whose type was changed to keep their bytes: the type as it was laid out. */
  readonly declaredTypes = new Map<Instruction, Type>();
  /**
   * The identifier in the output of each global, override, entry point's function and varying.
   * Their own `name` is still the source's.
   */
  readonly outputNames = new Map<Instruction, string>();

  /** For the varyings that stand for parameters and results: whether the source uses them. */
  readonly carried = new Map<Instruction, boolean>();
  /** For a varying that stands for one of the source's, or for a part of one: the name of that. */
  readonly sourceNames = new Map<Instruction, string>();

  /** Whether a global of the output stands for something that the entry point was declared to use. */
  isDeclaredUse(entry: EntryPoint, variable: Instruction): boolean {
    const { uses } = entry;
    const { source, element, role, texture, views } = this.originOf(variable);
    if (views?.some((view) => this.isDeclaredUse(entry, view))) return true;
    if (!uses?.usesElement(source, element)) return false;
    if (role !== "sampler") return true;
    // A sampler that was split off is used only if something sampled with it.
    const way = variable.type.element === COMPARISON_SAMPLER ? Use.Compared : Use.Sampled;
    return (uses.wayOf(source) & way) !== 0 || (!texture && variable === source);
  }

  originOf(variable: Instruction): Origin {
    return this.origins.get(variable) ?? { source: variable, element: [] };
  }
}
