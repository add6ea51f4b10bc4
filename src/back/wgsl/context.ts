// What the WGSL passes are asked for, and what they leave for the printer.
import type { Diagnostics } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import type { Member, Type } from "../../ir/types.js";
import type { ProgramBindings } from "../../lower/program/program-bindings.js";
import { Changes } from "../../reflect/changes.js";
import type { BindingPoint } from "../../reflect/reflection.js";
import { StructTable } from "../text/struct-table.js";
import type { InputRules } from "./inputs.js";

export interface WgslOptions {
  /** The source's language. */
  readonly from?: string;
  /** The optional language features that may be used where there is another way. */
  readonly wgslFeatures?: readonly string[];
  readonly minify?: boolean;
  readonly samplerBindingOffset?: number;
  readonly pushConstants?: BindingPoint;
  /** By name, for storage images that declare none. */
  readonly storageFormats?: Readonly<Record<string, string>>;
  /** For a stage that is linked with others. */
  readonly programBindings?: ProgramBindings;
}

export type LanguageFeature =
  | "readonly_and_readwrite_storage_textures"
  | "subgroup_id"
  | "texture_formats_tier1"
  | "uniform_buffer_standard_layout";

export type Extension =
  "clip_distances" | "dual_source_blending" | "f16" | "primitive_index" | "subgroups";

export class Context {
  readonly enables = new Set<Extension>();
  readonly requires = new Set<LanguageFeature>();
  /** The rules of uniformity that the shader would break. */
  readonly silenced = new Set<"derivative_uniformity" | "subgroup_uniformity">();
  /** The text of each function that stands in for a built-in which WGSL lacks. */
  readonly helpers = new Map<string, string>();
  /** Of members, parameters and functions' results. Each ends in a space. */
  readonly attributes = new Map<Member | Instruction, string>();
  /** The buffers that are declared as the only member of their struct. */
  readonly unwrapped = new Set<Instruction>();
  /** The constants to declare, although no function may mention them. */
  readonly kept: Instruction[] = [];
  /** The constant arrays and structs that were found to hold no infinity or NaN. */
  readonly finite = new Set<Instruction>();
  readonly structs = new StructTable();
  readonly changes = new Changes();
  /** For each varying: what carries it in the output, if that has a name. */
  readonly carriers = new Map<Instruction, Instruction | { struct: Type; index: number }>();
  /** The first statement that is nested too deeply for Tint. */
  tooDeep: Position | undefined = undefined;

  constructor(
    readonly module: Module,
    readonly options: WgslOptions,
    readonly diagnostics: Diagnostics,
    readonly input: InputRules,
  ) {}

  /** Whether the source was WGSL too, so that its declarations say just what the pipeline binds. */
  get isFromWgsl(): boolean {
    return this.options.from === "wgsl";
  }

  mayUse(feature: LanguageFeature): boolean {
    return this.options.wgslFeatures?.includes(feature) ?? false;
  }
}
