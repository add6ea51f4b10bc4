// What the WGSL passes are asked for, and what they leave for the printer.
import { lazy } from "../../base/lazy.js";
import { mapped } from "../../base/lists.js";
import type { Instruction } from "../../ir/instruction.js";
import { isResource } from "../../ir/resources.js";
import { ProgramBindings } from "../../lower/program/program-bindings.js";
import type { BindingPoint } from "../../reflect/reflection.js";
import { TextContext, type TextOptions } from "../text/context.js";

export interface WgslOptions extends TextOptions {
  /** The optional language features that may be used where there is another way. */
  readonly wgslFeatures?: readonly string[];

  readonly samplerBindingOffset?: number;
  readonly pushConstants?: BindingPoint;
  readonly compatibility?: boolean;
}

export type LanguageFeature =
  | "fragment_depth"
  | "immediate_address_space"
  | "packed_4x8_integer_dot_product"
  | "readonly_and_readwrite_storage_textures"
  | "subgroup_id"
  | "uniform_buffer_standard_layout";

export type Extension =
  | "clip_distances"
  | "dual_source_blending"
  | "f16"
  | "primitive_index"
  | "subgroup_size_control"
  | "subgroups";

export class WgslContext extends TextContext<WgslOptions> {
  readonly enables = new Set<Extension>();
  readonly requires = new Set<LanguageFeature>();
  /** The rules of uniformity that the shader would break. */
  readonly silenced = new Set<"derivative_uniformity" | "subgroup_uniformity">();
  readonly bindings = lazy(
    () => this.options.programBindings ?? new ProgramBindings([this.module]),
  );

  /** Whether a declaration that the host may name has this name in the source. */
  wantsName(word: string): boolean {
    return this.hostNamed().some(({ name }) => name === word);
  }

  hostNamed(): Instruction[] {
    const { entryPoints, specializations, globals } = this.module;
    return mapped(entryPoints, ({ fn }) => fn).concat(specializations, globals.filter(isResource));
  }

  mayUse(feature: LanguageFeature): boolean {
    return this.options.wgslFeatures?.includes(feature) ?? false;
  }
}
