// What the passes of a text back end work on, and what they leave for its printer.
import { type Diagnostics, fail, unsupported } from "../../base/diagnostics.js";
import { NOWHERE, type Position, type Sources } from "../../base/sources.js";
import { keepingNames } from "../../ir/emit/names.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import type { Opcode } from "../../ir/opcodes.js";
import { type Pass, PassContext } from "../../ir/passes.js";
import { isResource } from "../../ir/resources.js";
import type { Member, Type } from "../../ir/types.js";
import { rewriteModule, type Rewriter } from "../../ir/walk.js";
import type { ProgramBindings } from "../../lower/program/program-bindings.js";
import { Changes } from "../../reflect/changes.js";
import { type BuiltIn, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Expansion } from "./passes/expansions.js";
import { StructTable } from "./struct-table.js";
import type { TextTarget } from "./target.js";

/** For messages about SPIR-V input. Other routes need not load the grammar's names. */
export interface SpirvNames {
  readonly builtInName: (builtIn: BuiltIn) => string | undefined;
  readonly opcodeName: (op: Opcode) => string;
}

/** What the imports that must stay small leave out. They go only from plain GLSL to WGSL. */
export interface TextExtras {
  readonly lowerForeignForms: (context: TextContext) => false;
  readonly fitAtomicSigns: (context: TextContext) => void;
  readonly extraExpansionOf: (op: Opcode) => Expansion | undefined;
  readonly emulate: (context: TextContext) => void;
  readonly unpackHalves: (context: TextContext) => void;
  readonly removeContinues: (context: TextContext) => boolean;
  readonly withComments: (marked: string, sources: Sources, fileName?: string) => string;
}

export interface TextOptions {
  /** The input's language. */
  readonly from?: string;
  /** The language that the shader was first written in, which SPIR-V input may tell. */
  readonly language?: SourceLanguage;
  readonly minify?: boolean;
  readonly comments?: boolean;
  readonly fileName?: string;
  readonly extras?: TextExtras;
  /** By name, for storage images and texel buffers. */
  readonly storageFormats?: Readonly<Record<string, string>>;
  /** For a stage that is linked with others. */
  readonly programBindings?: ProgramBindings;
  readonly spirvNames?: SpirvNames;
}

/** What puts a member at its offset, where the target's own rules would not. In bytes. */
export interface Padding {
  alignment?: number;
  /** With the gap that follows it. */
  size?: number;
}

/** A parameter, or a member of a struct of inputs or outputs. */
export type Carrier = Instruction | { readonly struct: Type; readonly index: number };

export class TextContext<Options extends TextOptions = TextOptions> extends PassContext {
  readonly structs = new StructTable();
  readonly changes = new Changes();
  /** By name: the functions that stand in for built-ins which the target lacks. */
  readonly helpers = new Map<string, Instruction>();
  /** The declarations to print, although no function may mention them. */
  readonly kept: Instruction[] = [];
  /** The blocks whose members are declared as globals. */
  readonly openStructs: Type[] = [];
  /** For the globals that read better under another name than their own. */
  readonly wantedNames = new Map<Instruction, string>();
  /** The names that the target prescribes. */
  readonly fixedNames = new Map<Instruction | Member, string>();
  readonly paddings = new Map<Member, Padding>();
  /** The buffers that are declared as the only member of their struct. */
  readonly unwrapped = new Set<Instruction>();
  /** For each varying of an entry point that takes parameters: what carries it, if that has a name. */
  readonly carriers = new Map<Instruction, Carrier>();
  /** The varying that each such parameter, member or function's result stands for. */
  readonly carried = new Map<Instruction | Member, Instruction>();

  constructor(
    module: Module,
    readonly target: TextTarget,
    readonly options: Options,
    readonly diagnostics: Diagnostics,
  ) {
    super(module);
  }

  /** Whether the source was WGSL, so that its declarations say just what the pipeline binds. */
  get isFromWgsl(): boolean {
    return this.options.language === SourceLanguage.WGSL;
  }

  /** Those that the code names, and those that the output must use because the source did. */
  usedGlobals(): Instruction[] {
    const { module, changes, scan } = this;
    const named = new Set(scan.usedGlobals);
    return module.globals.filter(
      (each) =>
        named.has(each) || module.entryPoints.some((entry) => changes.isDeclaredUse(entry, each)),
    );
  }

  /** Whether a resource that no printed code needs could still be declared. */
  canDeclare(resource: Instruction): boolean {
    return isResource(resource);
  }

  /** `what` completes "WebGPU has no ...". */
  refuse(what: string, position: Position, hint?: string): never {
    return unsupported(`${this.target.name} has no ${what}`, position, hint);
  }
}

/** For a language that has one in a shader. */
export function onlyEntryPoint({ entryPoints }: Module, language: string): EntryPoint {
  if (entryPoints.length === 1) return entryPoints[0];
  return fail(
    "bad-entry-point",
    `${language} output has one entry point, and this shader has ${entryPoints.length}`,
    entryPoints[1]?.fn.position ?? NOWHERE,
    {
      hint: `choose one with the option entryPoint: ${entryPoints.map(({ name }) => name).join(", ")}`,
    },
  );
}

/** A pass that is one rewrite. */
export const rewriting = <Context extends TextContext>(
  rewriterOf: (context: Context) => Rewriter,
): Pass<Context> => ({
  run: (context) => rewriteModule(context.module, keepingNames(rewriterOf(context))),
});
