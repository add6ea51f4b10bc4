// Compiles the stages of a program together.
import { collecting, Diagnostics, fail } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { NOWHERE } from "../base/sources.js";
import { allStages, PIPELINE, type Stage, STAGE_SUFFIXES } from "../base/stage.js";
import { linkStages } from "../lower/program/link.js";
import { packVaryings } from "../lower/program/pack-varyings.js";
import { ProgramBindings } from "../lower/program/program-bindings.js";
import { mergeReflections } from "../reflect/merge.js";
import type { Reflection } from "../reflect/reflection.js";
import { defaultLimit } from "../reflect/requirements.js";
import type { CompileOptions, Input, OutputLanguage } from "./compile-options.js";
import { checkOptions, isRecord, ofType, type OptionRule, type OptionRules } from "./options.js";
import { type CompileResult, parse, Route, type Toolchain } from "./pipeline.js";

export type StageInput = Input | { source: Input; fileName?: string; entryPoint?: string };

export type Program = Partial<Record<Stage, StageInput>>;

export type LinkResult<
  Stages extends Program = Program,
  To extends OutputLanguage = OutputLanguage,
> = { [Name in keyof Stages]: CompileResult<To> } & {
  /** Describes all the stages. It is worked out when it is first read. */
  readonly reflection: Reflection;
};

class LinkedStages {
  readonly #reflect: () => Reflection;

  constructor(stages: readonly CompileResult[]) {
    this.#reflect = lazy(() => mergeReflections(stages.map((stage) => stage.reflection)));
  }

  get reflection(): Reflection {
    return this.#reflect();
  }
}

const isInput = (value: unknown): value is Input =>
  typeof value === "string" || ArrayBuffer.isView(value) || value instanceof ArrayBuffer;

const INPUT: OptionRule = { expected: "text or SPIR-V", accepts: isInput };

function sourceOf<To extends OutputLanguage>(
  stage: Stage,
  given: StageInput,
  shared: CompileOptions<To>,
): { input: Input; options: CompileOptions<To> } {
  const described = isInput(given) ? { source: given } : given;
  checkOptions(described, {
    source: INPUT,
    fileName: ofType("string"),
    entryPoint: ofType("string"),
  });
  const {
    source,
    fileName = shared.fileName ?? `shader.${STAGE_SUFFIXES[stage]}`,
    entryPoint = shared.entryPoint,
  } = described;
  return { input: source, options: { ...shared, stage, fileName, entryPoint } };
}

function stagesOf(program: Program): Stage[] {
  const rule: OptionRule = {
    expected: "a source or { source, fileName, entryPoint }",
    accepts: (value) => isInput(value) || isRecord(value),
  };
  checkOptions(
    program,
    Object.fromEntries(allStages().map((stage) => [stage, rule])) as OptionRules<Program>,
  );
  const stages = [...new Set([...PIPELINE, ...allStages()])].filter(
    (stage) => program[stage] !== undefined,
  );
  if (stages.length === 0) throw new TypeError("a program needs at least one stage");
  return stages;
}

export function linkWith<Stages extends Program, To extends OutputLanguage>(
  toolchain: Toolchain,
  program: Stages,
  options: CompileOptions<To>,
): LinkResult<Stages, To> {
  const route = new Route(toolchain, options);
  const stages = stagesOf(program);
  const sources = stages.map((stage) => sourceOf(stage, program[stage] as StageInput, options));
  // Only the last stage that gives positions may adjust them.
  const positioning = sources.filter(({ options }) =>
    PIPELINE.slice(0, -1).includes(options.stage as Stage),
  );
  for (const { options } of positioning.slice(0, -1))
    options.keepConventions = options.invertY = undefined;

  const diagnostics = new Diagnostics(options.approximate);
  const results = collecting(diagnostics, () => {
    const parsed = parse(toolchain, route.read, sources, diagnostics);
    const modules = parsed.map(({ module }) => module);
    modules.forEach(({ entryPoints }, i) => {
      if (entryPoints.length === 1) return;
      fail(
        "bad-entry-point",
        `the ${stages[i]} stage needs one entry point, and has ${entryPoints.length}`,
        entryPoints[0]?.fn.position ?? NOWHERE,
        { hint: "give { source, entryPoint }" },
      );
    });
    if (program["tess-control"])
      toolchain.adapter?.shareTessellationModes(modules.map(({ entryPoints }) => entryPoints[0]));
    linkStages(modules, diagnostics);
    diagnostics.check();
    const limit = defaultLimit("maxInterStageShaderVariables", options.compatibility);
    const canPack =
      options.to === "wgsl" && options.from !== "wgsl" && stages.join() === "vertex,fragment";
    const varyings = canPack ? packVaryings(modules[0], modules[1], limit) : undefined;
    const programBindings = new ProgramBindings(modules, varyings);
    return parsed.map((each, i) =>
      route.finish({ ...each, programBindings }, sources[i].options, diagnostics),
    );
  });

  const filesOf = (i: number): (string | undefined)[] => [
    sources[i].options.fileName,
    ...results[i].includes,
  ];
  const known = results.flatMap((_, i) => filesOf(i));
  results.forEach((result, i) => {
    result.warnings = diagnostics.list.filter(
      ({ file }) => filesOf(i).includes(file) || !known.includes(file),
    );
  });
  const byStage = Object.fromEntries(stages.map((stage, i) => [stage, results[i]]));
  return Object.assign(new LinkedStages(results), byStage) as LinkResult<Stages, To>;
}
