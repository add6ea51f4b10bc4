// What the GLSL passes are asked for, and what they leave for the printer.
import { type Diagnostics, unsupported } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import type { Member, Type } from "../../ir/types.js";
import { Changes } from "../../reflect/changes.js";
import { StructTable } from "../text/struct-table.js";

export interface GlslOptions {
  /** ESSL 3.00 for WebGL 2, and not Vulkan GLSL. */
  readonly isEs: boolean;
  readonly minify: boolean;
}

/** How a block is laid out. */
export interface BlockLayout {
  readonly rules: string;
  /** For each member: what its own `layout(...)` must say. */
  readonly members: readonly (readonly string[])[];
}

export class Context {
  readonly isEs: boolean;
  /** Without their "GL_". */
  readonly extensions = new Set<string>();
  /** By signature: the text of each function that stands in for a built-in which ESSL lacks. */
  readonly helpers = new Map<string, string>();
  readonly structs = new StructTable();
  readonly changes = new Changes();
  /** The names that GLSL prescribes. */
  readonly fixedNames = new Map<Instruction | Member, string>();
  /** The declarations of built-in variables that say more than GLSL's own. */
  readonly redeclarations = new Set<string>();
  /** By buffer variable. */
  readonly layouts = new Map<Instruction, BlockLayout>();

  /** The keys under which the printer names blocks, and the structs around ESSL's inner arrays. */
  readonly blocks = new Map<Instruction | Type, Type>();
  readonly wrappers = new Map<string, Type>();

  constructor(
    readonly module: Module,
    readonly entry: EntryPoint,
    readonly options: GlslOptions,
    readonly diagnostics: Diagnostics,
  ) {
    this.isEs = options.isEs;
  }

  /** `what` completes "WebGL 2 has no ...". */
  refuse(what: string, position: Position, hint?: string): never {
    return unsupported(`${this.isEs ? "WebGL 2" : "GLSL"} has no ${what}`, position, hint);
  }

  /** Notes the use of something that only Vulkan has, perhaps under an extension. */
  needsVulkan(what: string, position: Position, extension?: string): void {
    if (this.isEs) this.refuse(what, position);
    if (extension) this.extensions.add(extension);
  }
}
