import { basename, join } from "node:path";
import { optimize, remap } from "../../api/index.js";
import { identityOf, readBytes } from "../files.js";
import { Outputs } from "../outputs.js";
import { admitSignals } from "../signals.js";
import { UsageError } from "../status.js";
import { choose, type FlagTable, readArguments } from "./arguments.js";
import { type DropIn, oneLine } from "./drop-in.js";
import { succeeds } from "./spirv-tools.js";

/** The original's status for every failure. */
const FAILED = 5;

interface RemapSettings {
  readonly inputs: string[];
  readonly outputs: string[];
  strip?: boolean;
  optimize?: boolean;
}

const all = (flag: string, value: string): boolean => choose(flag, value, { all: true });

const FLAGS: FlagTable<RemapSettings> = {
  "--input X, -i X": (s, first, rest) => {
    s.inputs.push(first);
    while (rest.peek()?.startsWith("-") === false) s.inputs.push(rest.take() as string);
  },
  "--output X, -o X": (s, first, rest) => {
    s.outputs.push(first);
    while (rest.peek()?.startsWith("-") === false) s.outputs.push(rest.take() as string);
  },
  "--map X": (_, value) => all("--map", value),
  "--strip-all, -s": (s) => (s.strip = true),
  "--strip X": (s, value) => (s.strip = all("--strip", value)),
  "--dce X": (s, value) => (s.optimize = all("--dce", value)),
  "--opt X": (s, value) => (s.optimize = all("--opt", value)),
  "--do-everything": (s) => (s.strip = s.optimize = true),
};

/** One folder for all of the outputs, or one file for each. */
function outputPaths({ inputs, outputs }: RemapSettings): string[] {
  const isFolder = outputs.length === 1 && !outputs[0].endsWith(".spv");
  if (isFolder) return inputs.map((input) => join(outputs[0], basename(input)));
  if (outputs.length === inputs.length) return outputs;
  throw new UsageError("--output needs a folder, or one file for each input");
}

async function run(args: readonly string[]): Promise<number> {
  const settings = readArguments(args, FLAGS, { inputs: [], outputs: [] });
  const { inputs, strip } = settings;
  if (inputs.length === 0) throw new UsageError("no --input files");
  const paths = outputPaths(settings);
  // A module may be remapped in place, but not onto another.
  const outputs = new Outputs(
    inputs.filter((input, i) => identityOf(input) !== identityOf(paths[i])),
  );
  let status = 0;
  for (const [i, fileName] of inputs.entries()) {
    const work = (): void => {
      const bytes = readBytes(fileName);
      const module = settings.optimize ? optimize(bytes, { goal: "size" }) : bytes;
      outputs.write(paths[i], remap(module, { strip }));
    };
    if (!succeeds(work, (error) => `${fileName}: ${oneLine(error)}`)) status = FAILED;
    await admitSignals();
  }
  return status;
}

export const spirvRemap: DropIn = {
  summary: "remap SPIR-V with spirv-remap's flags",
  flags: Object.keys(FLAGS),
  complaint: (message) => `error: ${message}`,
  usageStatus: FAILED,
  run,
};
