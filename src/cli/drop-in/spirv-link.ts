import { type Diagnostic, linkModules, type LinkModulesOptions } from "../../api/index.js";
import { displayName, readBytes } from "../files.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";
import { alreadySo, type FlagTable, readArguments } from "./arguments.js";
import { type DropIn, oneLine } from "./drop-in.js";
import { complaint, setTarget, succeeds, type ToolSettings } from "./spirv-tools.js";

interface LinkSettings extends ToolSettings<LinkModulesOptions> {
  readonly inputs: string[];
}

const FLAGS: FlagTable<LinkSettings> = {
  X: (s, path) => s.inputs.push(path),
  "-o X": (s, path) => (s.output = path),
  "--create-library": (s) => (s.options.library = true),
  "--allow-partial-linkage": (s) => (s.options.allowUnresolved = true),
  "--use-highest-version": (s) => (s.options.useHighestVersion = true),
  // The original checks the name, and holds no module to it.
  "--target-env X, --target-env=X": (_, name) => setTarget({ options: {} }, name),
  "--verify-ids": alreadySo,
};

const placed = (diagnostic: Diagnostic): string => `${diagnostic.file}: ${oneLine(diagnostic)}`;

const describe = (error: Diagnostic): string =>
  [error, ...error.notes].map(placed).join("\nnote: ");

function run(args: readonly string[]): number {
  const {
    inputs,
    output = "out.spv",
    options,
  } = readArguments(args, FLAGS, { inputs: [], options: {} });
  if (inputs.length === 0) throw new UsageError("No input file specified");
  const fileNames = inputs.map(displayName);
  const work = (): void =>
    writeOutput(output, linkModules(inputs.map(readBytes), { ...options, fileNames }), inputs);
  return succeeds(work, describe) ? 0 : 1;
}

export const spirvLink: DropIn = {
  summary: "link SPIR-V with spirv-link's flags",
  flags: Object.keys(FLAGS),
  complaint,
  run,
};
