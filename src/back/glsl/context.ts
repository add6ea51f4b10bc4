// What the GLSL passes are asked for, and what they leave for the printer.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { isResource } from "../../ir/resources.js";
import { type ImageShape, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { TextContext, type TextOptions } from "../text/context.js";
import { type Feature, type Profile, profileHas } from "./profile.js";
import { targetOf } from "./target.js";
import { shapeProblemInEs } from "./type-names.js";

/** How a block is laid out. */
export interface BlockLayout {
  readonly rules: string;
  /** For each member: what its own `layout(...)` must say. */
  readonly members: readonly (readonly string[])[];
}

export class GlslContext extends TextContext {
  /** Without their "GL_". */
  readonly extensions = new Set<string>();
  /** The declarations of built-in variables that say more than GLSL's own. */
  readonly redeclarations = new Set<string>();
  /** By buffer variable. */
  readonly layouts = new Map<Instruction, BlockLayout>();

  /** The keys under which the printer names blocks, and the structs around ESSL's inner arrays. */
  readonly blocks = new Map<Instruction | Type, Type>();
  readonly wrappers = new Map<string, Type>();

  constructor(
    module: Module,
    readonly entry: EntryPoint,
    readonly profile: Profile,
    options: TextOptions,
    diagnostics: Diagnostics,
  ) {
    super(module, targetOf(profile), options, diagnostics);
  }

  override canDeclare(resource: Instruction): boolean {
    const { kind, image } = withoutArrays(resource.type.element);
    const isPlain =
      kind === TypeKind.Struct ||
      (kind === TypeKind.SampledImage && !shapeProblemInEs(image as ImageShape));
    return isResource(resource) && (isPlain || this.has("separate samplers"));
  }

  has(feature: Feature): boolean {
    return profileHas(this.profile, feature);
  }

  /** Notes the use of something that not every profile has, perhaps under an extension. */
  need(what: string, position: Position, extension?: string): void {
    if (!profileHas(this.profile, what)) this.refuse(what, position);
    if (extension) this.extensions.add(extension);
  }
}
