// Joins a front end to a back end. Each entry point of the package names the ones that it loads.
import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import type { Diagnostic } from "../base/shader-error.js";
import type { Module } from "../ir/module.js";
import { invertY } from "../lower/invert-y.js";
import { shiftBindings } from "../lower/shift-bindings.js";
import { reflectModule } from "../reflect/index.js";
import type { Reflection } from "../reflect/reflection.js";
import type { SourceLanguage } from "../spirv/grammar/enums.generated.js";
import type { SpirvVersion } from "../spirv/version.js";
import {
  type CompileOptions,
  type Input,
  type InputLanguage,
  optionRules,
  type Options,
  type OutputLanguage,
} from "./compile-options.js";
import { checkOptions } from "./options.js";

export interface Parsed {
  readonly module: Module;
  readonly includes: string[];
  readonly language: SourceLanguage;
  readonly languageVersion: number;
  /** Of SPIR-V input. */
  readonly spirvVersion?: SpirvVersion;
  /** Whether the front end has applied `specializations` and `freezeSpecializations` itself. */
  readonly isSpecialized?: boolean;
}

export interface Written {
  readonly code: Uint32Array | string;
}

export type FrontEnd = (input: Input, options: Options, diagnostics: Diagnostics) => Parsed;
export type BackEnd = (parsed: Parsed, options: Options, diagnostics: Diagnostics) => Written;
export type Optimizer = (parsed: Parsed, options: Options) => void;

export interface Toolchain {
  readonly frontEnds: Partial<Record<InputLanguage, FrontEnd>>;
  readonly backEnds: Partial<Record<OutputLanguage, BackEnd>>;
  readonly optimizer?: Optimizer;
}

export interface CompileResult<To extends OutputLanguage = OutputLanguage> {
  code: To extends "spirv" ? Uint32Array : string;
  warnings: Diagnostic[];
  /** The names of the files that were included, as `include` gave them. */
  includes: string[];
  /** Describes the output. It is worked out when it is first read. */
  readonly reflection: Reflection;
}

/** The front or back end that an option names. */
export function endFor<End>(
  ends: Partial<Record<string, End>>,
  option: string,
  language: string | undefined,
): End {
  const end = language && ends[language];
  if (end) return end;
  const known = Object.keys(ends).map((name) => `"${name}"`);
  throw new TypeError(`option "${option}" must be one of ${known.join(", ")} in this import`);
}

export function compileWith<To extends OutputLanguage>(
  { frontEnds, backEnds, optimizer }: Toolchain,
  input: Input,
  options: CompileOptions<To>,
): CompileResult<To> {
  checkOptions<Options>(options, optionRules());
  const frontEnd = endFor(frontEnds, "from", options.from);
  const backEnd = endFor(backEnds, "to", options.to);
  const needsOptimizer =
    options.optimize || options.specializations || options.freezeSpecializations;
  if (needsOptimizer && !optimizer) throw new TypeError("this import has no optimizer");

  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => {
    const parsed = frontEnd(input, options, diagnostics);
    diagnostics.check();
    if (options.invertY) invertY(parsed.module);
    if (options.bindingShifts) shiftBindings(parsed.module, options.bindingShifts);
    if (needsOptimizer) optimizer?.(parsed, options);
    const { code } = backEnd(parsed, options, diagnostics);
    const reflection = lazy(() => reflectModule(parsed.module));
    return {
      code: code as CompileResult<To>["code"],
      warnings: diagnostics.list,
      includes: parsed.includes,
      get reflection() {
        return reflection();
      },
    };
  });
}
