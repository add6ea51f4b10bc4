// From a command line to jobs. What is wrong with the line is found here, before any output.
import { join, resolve } from "node:path";
import type { OutputLanguage } from "../../api/compile-options.js";
import { STANDARD_STREAM } from "../files.js";
import { OUTPUT_SUFFIXES, outputLanguageOf } from "../languages.js";
import { optionsFrom } from "../option-flags.js";
import { Outputs } from "../outputs.js";
import type { Reads } from "../reads.js";
import { forInput } from "../source-flags.js";
import { UsageError } from "../status.js";
import { findShaders } from "./find.js";
import type { BuildFlags } from "./flags.js";
import type { Job } from "./job.js";
import { NO_PERMUTATIONS } from "./permutations.js";

/** As glslang's own baselines are named. */
const LISTING_SUFFIX = ".out";

function outputLanguages({ to, output, listing }: BuildFlags): readonly OutputLanguage[] {
  const other = to?.find((language) => language !== "spirv");
  if (listing && other) throw new UsageError(`--listing shows SPIR-V, not ${other}`);
  if (to) return to;
  if (listing || output === undefined) return ["spirv"];
  const language = outputLanguageOf(output);
  if (language) return [language];
  throw new UsageError(`cannot tell the language of '${output}'; name it with --to`);
}

const describe = (defines: Record<string, string>): string =>
  Object.entries(defines)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");

function checkOutputs(jobs: readonly Job[], depfile: string | undefined): void {
  const outputs = new Outputs(jobs.map(({ input }) => input));
  outputs.check(depfile);
  const makers = new Map<string, string>();
  for (const { input, output } of jobs) {
    if (output === undefined || output === STANDARD_STREAM) continue;
    const path = resolve(output);
    outputs.check(output);
    if (makers.has(path)) {
      throw new UsageError(`'${makers.get(path)}' and '${input}' would both become '${output}'`);
    }
    makers.set(path, input);
  }
  if (depfile !== undefined && makers.has(resolve(depfile))) {
    throw new UsageError(`the depfile '${depfile}' would overwrite an output`);
  }
}

/** `reads` gets what the plan depends on. */
export function planJobs(paths: readonly string[], flags: BuildFlags, reads: Reads): Job[] {
  const { output, outDir, permute = NO_PERMUTATIONS } = flags;
  const options = optionsFrom(flags);
  // Each shader is built once for each of these.
  const variants = permute.flatMap(({ defines, suffix }) =>
    outputLanguages(flags).map((to) => ({
      to,
      defines,
      ending: suffix + (flags.listing ? LISTING_SUFFIX : OUTPUT_SUFFIXES[to]),
      variant: suffix ? describe(defines) : undefined,
    })),
  );
  if (flags.sourceMap && (flags.listing || output === STANDARD_STREAM))
    throw new UsageError("--source-map needs output that goes to a file, and no --listing");
  const endings = variants.map(({ ending }) => ending);
  const shaders = findShaders(
    paths,
    options,
    reads,
    outDir === undefined ? undefined : { folder: outDir, endings },
  );
  const count = shaders.length * variants.length;
  if (output !== undefined && count > 1) {
    throw new UsageError(`there are ${count} outputs; name a folder for them with --out-dir`);
  }
  if (options.fileName !== undefined && shaders.length > 1) {
    throw new UsageError("--file-name needs a single input");
  }
  if (paths.includes(STANDARD_STREAM) && (count > 1 || outDir !== undefined || flags.watch)) {
    throw new UsageError("standard input can be compiled only once, alone, and not to --out-dir");
  }

  const linking = flags.link ? shaders.map(({ path }) => path) : flags.alone ? "alone" : "siblings";
  // The stages of a program follow one another, so that they are linked once.
  const jobs = variants.flatMap(({ to, defines, ending, variant }) =>
    shaders.map(({ path, name }): Job => ({
      input: path,
      output: outDir === undefined ? output : join(outDir, name + ending),
      options: { ...forInput(path, options), to, defines: { ...options.defines, ...defines } },
      linking,
      hasNoTarget: output === undefined && outDir === undefined && !flags.to,
      listing: flags.listing,
      sourceMap: flags.sourceMap,
      includeDirs: flags.includeDir ?? [],
      warningsAreErrors: flags.warningsAsErrors === true,
      variant,
    })),
  );
  checkOutputs(jobs, flags.depfile);
  return jobs;
}
