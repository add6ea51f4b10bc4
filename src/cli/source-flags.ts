// What the commands that read shader source have in common.
import type { Command } from "commander";
import { isAbsolute, relative } from "node:path";
import type { InputLanguage, Options, OutputLanguage } from "../api/compile-options.js";
import { displayName, STANDARD_STREAM } from "./files.js";
import { inputLanguageOf } from "./languages.js";
import { addOptionFlags } from "./option-flags.js";
import { Projects, withOptions } from "./project/index.js";
import { UsageError } from "./status.js";

export interface SourceFlags {
  readonly includeDir?: string[];
  readonly alone?: boolean;
  readonly json?: boolean;
}

/** Plain data, so that it can be sent to a worker. */
export type SourceOptions = Options & { from: InputLanguage; fileName: string };

/** Commander's parser for a flag that may be repeated. */
export const collect = (value: string, previous: string[] = []): string[] => [...previous, value];

export const addSourceFlags = (command: Command): Command =>
  addOptionFlags(command)
    .option("-I, --include-dir <folder>", "search for includes here; may be repeated", collect)
    .option("--alone", "link no stage with the files that share its name")
    .option("--json", "print diagnostics as a JSON array");

/** All that the project file and the flags say of one input. */
export interface Settings {
  readonly options: Options;
  /** The project file's. */
  readonly targets: readonly OutputLanguage[] | undefined;
  readonly includeDirs: readonly string[];
  readonly projectFile: string | undefined;
}

/** `given` are the options of the flags, which win. */
export function settingsFor(
  path: string,
  given: Options,
  { includeDir = [] }: SourceFlags,
  projects: Projects,
): Settings {
  const place = path === STANDARD_STREAM ? (given.fileName ?? path) : path;
  const { to, includeDirs = [], ...options } = projects.optionsFor(place);
  delete options.shadertoy;
  // Paths reach messages, depfiles and debug information, so they are spelled as the input's is.
  const shown = (own: string): string => (isAbsolute(path) ? own : relative(".", own) || ".");
  const projectFile = projects.fileFor(place);
  return {
    options: withOptions(options, given) as Options,
    targets: to && [to].flat(),
    includeDirs: [...includeDir, ...includeDirs.map(shown)],
    projectFile: projectFile && shown(projectFile),
  };
}

export function checkEntryPoints({ entryPoint }: Options, from: InputLanguage): void {
  if (typeof entryPoint === "object" && from !== "hlsl")
    throw new UsageError(
      `-e is given ${entryPoint.length} times, which only HLSL allows; name one entry point, or none for all`,
    );
}

export function forInput(path: string, options: Options): SourceOptions {
  const fileName = options.fileName ?? displayName(path);
  const from = options.from ?? inputLanguageOf(fileName);
  if (!from) throw new UsageError(`cannot tell the language of '${fileName}'; name it with --from`);
  checkEntryPoints(options, from);
  return { ...options, from, fileName };
}
