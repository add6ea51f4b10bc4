// One shader, from file to file. Jobs and outcomes are plain data, so that workers can take them.
import { dirname, relative, sep } from "node:path";
import type { IncludeResolver, Input, OutputLanguage } from "../../api/compile-options.js";
import { compile } from "../../api/compile.js";
import { disassemble } from "../../api/disassemble.js";
import { reflect } from "../../api/reflect.js";
import type { SourceMap } from "../../back/text/print/source-map.js";
import { type Diagnostic, ShaderError } from "../../base/shader-error.js";
import { readShader, writeOutput } from "../files.js";
import { includeFrom } from "../includes.js";
import type { SourceOptions } from "../source-flags.js";
import { Status, UsageError } from "../status.js";

export interface Job {
  readonly input: string;
  /** None to check the shader and write nothing. */
  readonly output?: string;
  readonly options: SourceOptions & { to: OutputLanguage };
  /** The user named none, and `options.to` only serves to check the shader. */
  readonly hasNoTarget: boolean;
  /** Writes SPIR-V as the listing of `glslang -H`. */
  readonly listing?: boolean;
  /** Writes a map beside text output. */
  readonly sourceMap?: boolean;
  readonly includeDirs: readonly string[];
  readonly warningsAreErrors: boolean;
  /** The permutation's macros, as a person would name them. */
  readonly variant?: string;
}

export interface Outcome {
  readonly status: Status;
  readonly diagnostics: Diagnostic[];
  /** The included files that were read, also when the compile failed. */
  readonly includes: string[];
}

/** A diagnostic about a file as a whole. */
function aboutFile(file: string, code: string, message: string): Diagnostic {
  return { severity: "error", code, message, file, line: 0, column: 0, length: 0, notes: [] };
}

/** A map names its sources from where it lies. */
function writeSourceMap(path: string, map: SourceMap): void {
  const sources = map.sources.map((name) => relative(dirname(path), name).replaceAll(sep, "/"));
  writeOutput(path, JSON.stringify({ ...map, sources }));
}

function build(job: Job, input: Input, include: IncludeResolver): Diagnostic[] {
  const result = compile(input, { ...job.options, include });
  const { code, warnings } = result;
  if (job.warningsAreErrors && warnings.length > 0) {
    throw new ShaderError(warnings.map((warning) => ({ ...warning, severity: "error" })));
  }
  const isListed = job.listing && typeof code !== "string";
  if (job.output !== undefined) {
    writeOutput(job.output, isListed ? disassemble(code, { dialect: "glslang" }) : code);
    if (job.sourceMap && result.sourceMap) writeSourceMap(`${job.output}.map`, result.sourceMap);
  }
  return warnings;
}

const TARGET_ERRORS = ["unsupported-feature", "missing-entry-point"];

/** Valid WGSL may have no entry point, or hold what SPIR-V cannot, so its front end has the last word. */
function checkWgsl(job: Job, input: Input, include: IncludeResolver): Diagnostic[] {
  try {
    return build(job, input, include);
  } catch (error) {
    const isOwnFault = ({ code }: Diagnostic): boolean => !TARGET_ERRORS.includes(code);
    if (!(error instanceof ShaderError) || error.diagnostics.some(isOwnFault)) throw error;
    reflect(input, job.options);
    return [];
  }
}

/** Never throws, so that no shader stops the rest of a batch. */
export function runJob(job: Job): Outcome {
  const includes: string[] = [];
  const include = includeFrom(job.includeDirs, includes);
  try {
    const { from } = job.options;
    const run = job.hasNoTarget && from === "wgsl" ? checkWgsl : build;
    const diagnostics = run(job, readShader(job.input, from), include);
    return { status: Status.Success, diagnostics, includes };
  } catch (error) {
    if (error instanceof ShaderError) {
      return { status: Status.BadShader, diagnostics: error.diagnostics, includes };
    }
    const { fileName } = job.options;
    if (error instanceof UsageError) {
      const diagnostics = [aboutFile(fileName, "file-access", error.message)];
      return { status: Status.BadCommandLine, diagnostics, includes };
    }
    const message = `a bug in spirant stopped '${fileName}': ${(error as Error).stack}`;
    const diagnostics = [aboutFile(fileName, "internal-error", message)];
    return { status: Status.BadShader, diagnostics, includes };
  }
}

export const runJobs = (jobs: readonly Job[]): Outcome[] => jobs.map(runJob);
