// From a command line to jobs. What is wrong with the line is found here, before any output.
import { join, resolve } from "node:path";
import type { Options, OutputLanguage } from "../../api/compile-options.js";
import { STANDARD_STREAM } from "../files.js";
import { OUTPUT_SUFFIXES, outputLanguageOf } from "../languages.js";
import { optionsFrom } from "../option-flags.js";
import { Outputs } from "../outputs.js";
import { Projects, withOptions } from "../project/index.js";
import type { Reads } from "../reads.js";
import { forInput, type Settings, settingsFor } from "../source-flags.js";
import { UsageError } from "../status.js";
import { findShaders } from "./find.js";
import type { BuildFlags } from "./flags.js";
import type { Job } from "./job.js";
import { NO_PERMUTATIONS } from "./permutations.js";

/** As glslang's own baselines are named. */
const LISTING_SUFFIX = ".out";

/** None if the flags leave it to the project file. */
function outputLanguages({
  to,
  output,
  listing,
}: BuildFlags): readonly OutputLanguage[] | undefined {
  const other = to?.find((language) => language !== "spirv");
  if (listing && other) throw new UsageError(`--listing shows SPIR-V, not ${other}`);
  if (to) return to;
  if (listing) return ["spirv"];
  if (output === undefined || output === STANDARD_STREAM) return undefined;
  const language = outputLanguageOf(output);
  if (language) return [language];
  throw new UsageError(`cannot tell the language of '${output}'; name it with --to`);
}

function projectLanguages(
  { targets }: Settings,
  { output }: BuildFlags,
  path: string,
): readonly OutputLanguage[] {
  // Standard input can be read only once.
  if (output === undefined)
    return targets?.slice(0, path === STANDARD_STREAM ? 1 : undefined) ?? ["spirv"];
  if (targets) return targets.slice(0, 1);
  throw new UsageError("name an output with -o or --out-dir, or a language to print with --to");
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
  const projects = new Projects(reads);
  const settingsOf = (path: string): Settings => settingsFor(path, options, flags, projects);
  const asked = outputLanguages(flags);
  // A shader is built once for each of these that has one of its languages.
  const variants = permute.flatMap(({ defines, suffix }) =>
    (asked ?? (Object.keys(OUTPUT_SUFFIXES) as OutputLanguage[])).map((to) => ({
      to,
      defines,
      ending: suffix + (flags.listing ? LISTING_SUFFIX : OUTPUT_SUFFIXES[to]),
      variant: suffix ? describe(defines) : undefined,
    })),
  );
  if (flags.sourceMap && (flags.listing || output === STANDARD_STREAM))
    throw new UsageError("--source-map needs output that goes to a file, and no --listing");
  const languagesOf = (path: string): readonly OutputLanguage[] =>
    asked ?? projectLanguages(settingsOf(path), flags, path);
  const endingsOf = (path: string): string[] =>
    variants.filter(({ to }) => languagesOf(path).includes(to)).map(({ ending }) => ending);
  const shaders = findShaders(
    paths,
    (path) => settingsOf(path).options,
    reads,
    outDir === undefined ? undefined : { folder: outDir, endingsOf },
  ).map((found) => ({
    ...found,
    settings: settingsOf(found.path),
    languages: languagesOf(found.path),
  }));
  const count = shaders.reduce((sum, { languages }) => sum + languages.length * permute.length, 0);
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
    shaders
      .filter(({ languages }) => languages.includes(to))
      .map(({ path, name, settings }): Job => ({
        input: path,
        output: outDir === undefined ? output : join(outDir, name + ending),
        options: {
          ...forInput(path, settings.options),
          to,
          defines: { ...settings.options.defines, ...defines },
        },
        project:
          settings.projectFile === undefined
            ? undefined
            : { path: settings.projectFile, given: withOptions(options, { defines }) as Options },
        linking,
        hasNoTarget: output === undefined && outDir === undefined && !flags.to && !settings.targets,
        listing: flags.listing,
        sourceMap: flags.sourceMap,
        includeDirs: settings.includeDirs,
        warningsAreErrors: flags.warningsAsErrors === true,
        variant,
      })),
  );
  checkOutputs(jobs, flags.depfile);
  return jobs;
}
