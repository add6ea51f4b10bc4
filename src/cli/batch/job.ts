// Compiles one shader. Jobs and outcomes are plain data, so that workers can take them. Only the
// main thread writes, because only it knows all the inputs and hears signals.
import { dirname, relative, sep } from "node:path";
import type { Input, Options, OutputLanguage } from "../../api/compile-options.js";
import { type CompileResult, disassemble, reflect, type SourceMap } from "../../api/index.js";
import { type Diagnostic, ShaderError } from "../../base/shader-error.js";
import type { Stage } from "../../base/stage.js";
import { cacheForNextShader } from "../cache.js";
import { aboutFile, asError } from "../diagnostics.js";
import { searching } from "../includes.js";
import type { Content } from "../outputs.js";
import { type Linking, StageCompiler } from "../programs.js";
import { Reads } from "../reads.js";
import type { SourceOptions } from "../source-flags.js";
import { traceOf } from "../stack.js";
import { Status, UsageError } from "../status.js";

export interface Job {
  readonly input: string;
  /** None to check the shader and write nothing. */
  readonly output?: string;
  readonly options: SourceOptions & { to: OutputLanguage };
  /** The project file that some of those come from, and the others by themselves. */
  readonly project?: { readonly path: string; readonly given: Options };
  readonly linking: Linking;
  /** The user named none, and `options.to` only serves to check the shader. */
  readonly hasNoTarget: boolean;
  /** Writes SPIR-V as the listing of `glslang -H`. */
  readonly listing?: boolean;
  /** Writes a map beside the output. */
  readonly sourceMap?: boolean;
  readonly includeDirs: readonly string[];
  readonly warningsAreErrors: boolean;
  /** The permutation's macros, as a person would name them. */
  readonly variant?: string;
}

interface Verdict {
  status: Status;
  diagnostics: Diagnostic[];
  /** What is still to be written. */
  files?: [path: string, content: Content][];
  /** Of a stage that needs others and has no siblings. */
  unlinked?: { readonly stage: Stage; readonly diagnostic: Diagnostic };
}

export interface Outcome extends Verdict {
  /** The files that were read, the input first, also when the compile failed. */
  readonly sources: ReadonlySet<string>;
  readonly stamps: ReadonlyMap<string, string>;
}

/** A map names its sources from where it lies. */
function mapText(path: string, map: SourceMap): string {
  const sources = map.sources.map((name) => relative(dirname(path), name).replaceAll(sep, "/"));
  return JSON.stringify({ ...map, sources });
}

function filesOf({ output, listing, sourceMap }: Job, result: CompileResult): Verdict["files"] {
  if (output === undefined) return [];
  const { code } = result;
  const isListed = listing && typeof code !== "string";
  const files: Verdict["files"] = [
    [output, isListed ? disassemble(code, { dialect: "glslang" }) : code],
  ];
  if (sourceMap) files.push([`${output}.map`, mapText(output, result.sourceMap)]);
  return files;
}

function build(job: Job, input: Input, compiler: StageCompiler, reads: Reads): Verdict {
  const { input: path, linking } = job;
  const options = { ...job.options, cache: cacheForNextShader() };
  const find = searching(job.includeDirs);
  const { result, unlinked } = compiler.compile(
    { path, input, options, linking, find, given: job.project?.given },
    reads,
  );
  const { warnings } = result;
  if (job.warningsAreErrors && warnings.length > 0) throw new ShaderError(warnings.map(asError));
  return {
    status: Status.Success,
    diagnostics: warnings,
    files: filesOf(job, result),
    unlinked: unlinked && { stage: result.reflection.entryPoints[0].stage, diagnostic: unlinked },
  };
}

const TARGET_ERRORS = ["unsupported-feature", "missing-entry-point", "inexact-translation"];

/** Valid WGSL may have no entry point, or hold what SPIR-V cannot, so its front end has the last word. */
function checkWgsl(job: Job, input: Input, compiler: StageCompiler, reads: Reads): Verdict {
  try {
    return build(job, input, compiler, reads);
  } catch (error) {
    const isOwnFault = ({ code }: Diagnostic): boolean => !TARGET_ERRORS.includes(code);
    if (!(error instanceof ShaderError) || error.diagnostics.some(isOwnFault)) throw error;
    reflect(input, job.options);
    return { status: Status.Success, diagnostics: [] };
  }
}

export function failure({ options: { fileName } }: Job, error: unknown): Verdict {
  if (error instanceof ShaderError)
    return { status: Status.BadShader, diagnostics: error.diagnostics };
  if (error instanceof UsageError) {
    const diagnostics = [aboutFile(fileName, "file-access", error.message)];
    return { status: Status.BadCommandLine, diagnostics };
  }
  const message = `a bug in spirant stopped '${fileName}': ${traceOf(error)}`;
  return {
    status: Status.BadShader,
    diagnostics: [aboutFile(fileName, "internal-error", message)],
  };
}

/** Never throws, so that no shader stops the rest of a batch. */
function runJob(job: Job, compiler: StageCompiler): Outcome {
  const reads = new Reads();
  const log = { sources: reads.files, stamps: reads.stamps };
  try {
    const { from } = job.options;
    const run = job.hasNoTarget && from === "wgsl" ? checkWgsl : build;
    const input = reads.shader(job.input, from);
    if (job.project) reads.note(job.project.path);
    return { ...run(job, input, compiler, reads), ...log };
  } catch (error) {
    return { ...failure(job, error), ...log };
  }
}

export function* runJobs(jobs: readonly Job[]): Generator<Outcome> {
  let compiler = new StageCompiler();
  for (const [i, job] of jobs.entries()) {
    const before = jobs[i - 1];
    if (job.variant !== before?.variant || job.options.to !== before?.options.to)
      compiler = new StageCompiler();
    yield runJob(job, compiler);
  }
}
