// What the commands that read shader source have in common.
import type { Command } from "commander";
import type { InputLanguage, Options } from "../api/compile-options.js";
import { displayName } from "./files.js";
import { inputLanguageOf } from "./languages.js";
import { addOptionFlags, optionsFrom } from "./option-flags.js";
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

/** The options for one input, with its language and name filled in. */
export function sourceOptions(path: string, flags: SourceFlags): SourceOptions {
  return forInput(path, optionsFrom(flags));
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
