// What the GLSL passes are asked for, and what they leave for the printer.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { isResource } from "../../ir/resources.js";
import { type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { TextContext, type TextOptions } from "../text/context.js";
import { extensionFor, type Feature, type Profile, profileHas } from "./profile.js";
import { targetOf } from "./target.js";
import { featuresOfTexture } from "./type-names.js";

export interface GlslOptions extends TextOptions {
  readonly looseUniforms?: boolean;
  /** Whether the source's instance index starts at the draw's first instance, as OpenGL's does not. */
  readonly countsFirstInstance?: boolean;
  /** Whether `gl_FragCoord` is to count rows from the top. */
  readonly isOriginUpperLeft?: boolean;
}

/** How a block is laid out. */
export interface BlockLayout {
  readonly rules: string;
  /** For each member: what its own `layout(...)` must say. */
  readonly members: readonly (readonly string[])[];
  /** By member: the words of padding in front of it, in a profile that cannot give it an offset. */
  readonly gaps?: readonly number[];
}

export class GlslContext extends TextContext<GlslOptions> {
  /** Without their "GL_". */
  readonly extensions = new Set<string>();
  /** The declarations of built-in variables that say more than GLSL's own. */
  readonly redeclarations = new Set<string>();
  /** By buffer variable. */
  readonly layouts = new Map<Instruction, BlockLayout>();

  /** The keys under which the printer names blocks, and the structs around ESSL's inner arrays. */
  readonly blocks = new Map<Instruction | Type, Type>();
  readonly wrappers = new Map<string, Type>();
  /** In OpenGL: the binding point or unit of each resource. */
  readonly units = new Map<Instruction, number>();
  /** For each uniform block that is none in the output: the plain uniforms that stand for it. */
  readonly loosened = new Map<Instruction, Instruction[]>();

  constructor(
    module: Module,
    readonly entry: EntryPoint,
    readonly profile: Profile,
    options: GlslOptions,
    diagnostics: Diagnostics,
  ) {
    super(module, targetOf(profile), options, diagnostics);
  }

  override canDeclare(resource: Instruction): boolean {
    const { storage, element } = resource.type;
    const { kind } = withoutArrays(element);
    if (!isResource(resource) || this.loosened.has(resource)) return false;
    if (this.has("separate samplers")) return true;
    if (kind === TypeKind.Struct)
      return (
        storage !== StorageClass.UniformConstant &&
        (storage !== StorageClass.StorageBuffer || this.has("storage buffers"))
      );
    return (
      kind === TypeKind.SampledImage &&
      featuresOfTexture(withoutArrays(element)).every((each) => this.has(each))
    );
  }

  has(feature: Feature): boolean {
    return profileHas(this.profile, feature);
  }

  /** Whether varyings have locations. Without them they are matched by name, which serves only two stages. */
  get locatesVaryings(): boolean {
    const stages = this.options.programBindings?.modules.map(
      ({ entryPoints }) => entryPoints[0].stage,
    ) ?? [this.entry.stage];
    return (
      this.has("locations of varyings") ||
      stages.some((stage) => stage !== "vertex" && stage !== "fragment")
    );
  }

  /** Notes the use of something that not every profile has, perhaps under an extension. */
  need(what: string, position: Position, extension?: string): void {
    const own = extensionFor(this.profile, what) ?? this.refuse(what, position);
    if (own) this.extensions.add(own);
    if (extension) this.extensions.add(extension);
  }
}
