// Joins a front end to a back end. Each entry point of the package names the ones that it loads.
import type { SpirvNames, TextExtras } from "../back/text/context.js";
import type { TextOutput } from "../back/text/index.js";
import type { SourceMap } from "../back/text/print/source-map.js";
import { collecting, Diagnostics } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { mapped } from "../base/lists.js";
import type { Diagnostic } from "../base/shader-error.js";
import type { Stage } from "../base/stage.js";
import type { Reuse } from "../front/preprocess/language.js";
import type { Instruction } from "../ir/instruction.js";
import { Module } from "../ir/module.js";
import {
  type Conventions,
  invertY,
  keepConventions,
  OPENGL,
  VULKAN,
  WEBGPU,
} from "../lower/program/conventions.js";
import { checkFlatVaryings } from "../lower/program/flat-varyings.js";
import type { BindingPlacer } from "../lower/program/place-bindings.js";
import type { ProgramBindings } from "../lower/program/program-bindings.js";
import { shiftBindings } from "../lower/program/shift-bindings.js";
import type { Reflection } from "../reflect/reflection.js";
import { SourceLanguage } from "../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../spirv/version.js";
import type {
  CompileOptions,
  Input,
  InputLanguage,
  Options,
  OutputLanguage,
} from "./compile-options.js";
import { checkOptions, type OptionRules } from "./options.js";

import type * as Adapter from "./ends/adapter.js";

export interface Parsed {
  readonly module: Module;
  readonly includes: string[];
  readonly language: SourceLanguage;
  readonly languageVersion: number;
  /** Of the API that the shader was written for. */
  readonly conventions: Conventions;
  /** Of SPIR-V input. */
  readonly spirvVersion?: SpirvVersion;
  readonly spirvNames?: SpirvNames;
  /** Whether the front end has applied `specializations` and `freezeSpecializations` itself. */
  readonly isSpecialized?: boolean;
  /** The variables whose location or binding the front end chose. */
  readonly assigned?: readonly Instruction[];
  /** Of a stage that is linked with others. */
  readonly programBindings?: ProgramBindings;
}

export interface Written extends Omit<TextOutput, "code"> {
  readonly code: string | Uint32Array;
}

export interface StageSource {
  readonly input: Input;
  readonly options: Options;
  readonly reuse?: Reuse;
  /** For GLSL: files that are read before the input. */
  readonly preludes?: readonly { fileName: string; source: string }[];
  /** For a check, which needs no entry point: the stage, if nothing else tells it. */
  readonly likelyStage?: Stage;
}

/** Reads one shader, or the stages of one program in the order of the pipeline. */
export type FrontEnd = (stages: readonly StageSource[], diagnostics: Diagnostics) => Parsed[];
/** What a `ShaderCache` is inside. */
export type CachedRead = (frontEnd: FrontEnd, ...args: Parameters<FrontEnd>) => Parsed[];
export type BackEnd = (
  parsed: Parsed,
  options: Options,
  diagnostics: Diagnostics,
  extras?: TextExtras,
) => Written;
export type Expander = (source: string, options: Options, diagnostics: Diagnostics) => string;
export type Optimizer = (parsed: Parsed, options: Options) => void;

export type Describer = (parsed: Parsed, options: Options, diagnostics: Diagnostics) => void;

export interface Toolchain {
  /** Of the options that it takes. */
  readonly rules: () => Partial<OptionRules<Options>>;
  readonly frontEnds: Partial<Record<InputLanguage, FrontEnd>>;
  readonly backEnds: Partial<Record<OutputLanguage, BackEnd>>;
  readonly optimizer?: Optimizer;
  /** In the place of the one that knows no mesh shaders. */
  readonly invertY?: (module: Module) => void;
  readonly placeBindings?: BindingPlacer;
  /** Adds debug information, for SPIR-V. */
  readonly describer?: Describer;
  readonly adapter?: typeof Adapter;
  readonly extras?: TextExtras;
}

export interface CompileResult<To extends OutputLanguage = OutputLanguage> {
  code: To extends "spirv" ? Uint32Array : string;
  warnings: Diagnostic[];
  /** The names of the files that were included, as `include` gave them. */
  includes: string[];
  /** Describes the output. It is worked out when it is first read. */
  readonly reflection: Reflection;
  /** From the output to the user's files. It is worked out when it is first read. */
  readonly sourceMap: SourceMap;
}

/** A class, because V8 is slow to make an object literal that has getters, and slow to free it. */
class Result<To extends OutputLanguage> implements CompileResult<To> {
  readonly code: CompileResult<To>["code"];
  readonly includes: string[];
  readonly #reflect: () => Reflection;
  readonly #map: () => SourceMap;

  constructor(
    { includes }: Parsed,
    { code, reflection, sourceMap }: Written,
    public warnings: Diagnostic[],
  ) {
    this.code = code as CompileResult<To>["code"];
    this.includes = includes;
    this.#reflect = lazy(reflection);
    this.#map = lazy(sourceMap);
  }

  get reflection(): Reflection {
    return this.#reflect();
  }

  get sourceMap(): SourceMap {
    return this.#map();
  }
}

const TARGET_CONVENTIONS: Record<OutputLanguage, Conventions> = {
  spirv: VULKAN,
  glsl: VULKAN,
  wgsl: WEBGPU,
  essl: OPENGL,
  hlsl: WEBGPU,
  msl: WEBGPU,
};

/** The front end of a language whose stages need know nothing of one another. */
export function stageByStage(
  read: (input: Input, options: Options, diagnostics: Diagnostics) => Parsed,
): FrontEnd {
  return (stages, diagnostics) =>
    mapped(stages, ({ input, options }) => read(input, options, diagnostics));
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

export const needsOptimizer = ({
  optimize,
  specializations,
  freezeSpecializations,
}: Options): boolean => Boolean(optimize || specializations || freezeSpecializations);

/** Where the two APIs show the same rows the other way up, triangles wind the other way. */
const mirrored = (written: Written): Written => ({
  ...written,
  reflection() {
    const reflection = written.reflection();
    for (const entry of reflection.entryPoints)
      if (entry.outputs.some(({ builtin }) => builtin === "Position")) entry.swapsWinding = true;
    return reflection;
  },
});

/** The ends that a call's options choose. */
export class Route<To extends OutputLanguage> {
  readonly read: FrontEnd;
  private readonly write: BackEnd;

  constructor(
    private readonly toolchain: Toolchain,
    options: CompileOptions<To>,
  ) {
    checkOptions<Options>(options, toolchain.rules());
    this.read = endFor(toolchain.frontEnds, "from", options.from);
    this.write = endFor(toolchain.backEnds, "to", options.to);
    if (needsOptimizer(options) && !toolchain.optimizer)
      throw new TypeError("this import has no optimizer");
  }

  /** Everything after the front end. */
  finish(parsed: Parsed, options: CompileOptions<To>, diagnostics: Diagnostics): CompileResult<To> {
    const { module, conventions } = parsed;
    const wanted =
      options.to === "glsl" && options.glslVersion ? OPENGL : TARGET_CONVENTIONS[options.to];
    if (options.compatibility && options.to === "wgsl")
      this.toolchain.adapter?.fitCompatibilityMode(module, diagnostics);
    else if (conventions.flatVertex !== wanted.flatVertex)
      checkFlatVaryings(module, wanted.flatVertex, diagnostics);
    if (options.keepConventions)
      keepConventions(module, conventions, wanted, options.keepConventions);
    if (options.invertY) (this.toolchain.invertY ?? invertY)(module);
    if (options.debug && options.to === "spirv")
      this.toolchain.describer?.(parsed, options, diagnostics);
    if (needsOptimizer(options)) this.toolchain.optimizer?.(parsed, options);
    const written = this.write(parsed, options, diagnostics, this.toolchain.extras);
    const isMirrored =
      options.keepConventions === "texture" &&
      conventions.showsFirstRowAtTop !== wanted.showsFirstRowAtTop;
    return new Result(parsed, isMirrored ? mirrored(written) : written, diagnostics.list);
  }
}

/** Runs a front end, and leaves modules that have no error and have their final bindings. */
export function parse(
  { placeBindings, adapter }: Toolchain,
  read: FrontEnd,
  stages: readonly StageSource[],
  diagnostics: Diagnostics,
): Parsed[] {
  const cache = stages[0].options.cache as { read: CachedRead } | undefined;
  const parsed = cache ? cache.read(read, stages, diagnostics) : read(stages, diagnostics);
  diagnostics.check();
  const [{ options }] = stages;
  const { bindings, bindingShifts, explicitInterface } = options;
  if (explicitInterface && stages.length === 1)
    adapter?.checkExplicitInterface(parsed[0].module, parsed[0].assigned ?? [], options);
  if (bindings) placeBindings?.(parsed, bindings);
  if (bindingShifts) for (const { module } of parsed) shiftBindings(module, bindingShifts);
  if (options.arraySizes || options.points || (options.from === "hlsl" && options.to === "wgsl"))
    adapter?.adaptInterface(parsed, options);
  return parsed;
}

export function compileWith<To extends OutputLanguage>(
  toolchain: Toolchain,
  input: Input,
  options: CompileOptions<To>,
): CompileResult<To> {
  const route = new Route(toolchain, options);
  const diagnostics = new Diagnostics(options.approximate);
  return collecting(diagnostics, () =>
    route.finish(
      parse(toolchain, route.read, [{ input, options }], diagnostics)[0],
      options,
      diagnostics,
    ),
  );
}
