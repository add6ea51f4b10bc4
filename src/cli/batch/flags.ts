import { type Command, InvalidArgumentError, Option } from "commander";
import { optionRules, type OutputLanguage } from "../../api/compile-options.js";
import { addSourceFlags, type SourceFlags } from "../source-flags.js";
import { type Permutation, permute } from "./permutations.js";

/** With neither `output` nor `outDir`, shaders are only checked. */
export interface BuildFlags extends SourceFlags {
  readonly to?: readonly OutputLanguage[];
  readonly output?: string;
  readonly outDir?: string;
  readonly listing?: boolean;
  readonly depfile?: string;
  readonly sourceMap?: boolean;
  readonly permute?: readonly Permutation[];
  readonly link?: boolean;
  readonly jobs?: number;
  readonly watch?: boolean;
  readonly warningsAsErrors?: boolean;
}

const MAX_WORKERS = 256;

function workerCount(argument: string): number {
  const count = Number(argument);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_WORKERS) return count;
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_WORKERS}.`);
}

function languageList(argument: string): OutputLanguage[] {
  const languages = [...new Set(argument.split(","))];
  const { accepts, expected } = optionRules().to;
  if (languages.every(accepts)) return languages as OutputLanguage[];
  throw new InvalidArgumentError(`It must be ${expected}, or several between commas.`);
}

function withSeveralTargets(command: Command): Command {
  command.options.find(({ long }) => long === "--to")?.argParser(languageList);
  return command;
}

/** The flags that `compile` and `check` share. */
export const addBuildFlags = (command: Command): Command =>
  withSeveralTargets(addSourceFlags(command))
    .addOption(
      new Option("--link", "link the inputs as the stages of one program").conflicts([
        "alone",
        "stage",
      ]),
    )
    .option("--warnings-as-errors", "fail on a warning")
    .option("--permute <name[=a,b]>", "once for each value of a macro; may be repeated", permute)
    .option("-j, --jobs <count>", "the number of workers (default: up to one a core)", workerCount)
    .option("-w, --watch", "go on, and repeat the work that a changed file affects");
