import { optimize, remap, type ValidateOptions } from "../../api/index.js";
import { readBytes, STANDARD_STREAM } from "../files.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";
import { type FlagTable, readArguments } from "./arguments.js";
import type { DropIn } from "./drop-in.js";
import {
  assertValid,
  complaint,
  describeIn,
  succeeds,
  type ToolSettings,
  VALIDATION_FLAGS,
} from "./spirv-tools.js";

type Module = Uint8Array | Uint32Array;

interface OptSettings extends ToolSettings<ValidateOptions> {
  readonly passes: ((module: Module) => Uint32Array)[];
  skipsValidation?: boolean;
}

const FLAGS: FlagTable<OptSettings> = {
  ...VALIDATION_FLAGS,
  "-o X": (s, path) => (s.output = path),
  "--skip-validation": (s) => (s.skipsValidation = true),
  "-O": (s) => s.passes.push((module) => optimize(module, { goal: "speed" })),
  "-Os": (s) => s.passes.push((module) => optimize(module, { goal: "size" })),
  "--canonicalize-ids": (s) => s.passes.push((module) => remap(module)),
  "--strip-debug": (s) => s.passes.push((module) => remap(module, { strip: true })),
};

function run(args: readonly string[]): number {
  const settings = readArguments<OptSettings>(args, FLAGS, { options: {}, passes: [] });
  const { input = STANDARD_STREAM, output, options, passes } = settings;
  if (output === undefined) throw new UsageError("-o required");
  const bytes = readBytes(input);
  const work = (): void => {
    if (!settings.skipsValidation) assertValid(bytes, options);
    const result = passes.reduce<Module>((module, pass) => pass(module), bytes);
    writeOutput(output, result);
  };
  return succeeds(work, describeIn(bytes)) ? 0 : 1;
}

export const spirvOpt: DropIn = {
  summary: "optimize SPIR-V with spirv-opt's flags",
  flags: Object.keys(FLAGS),
  complaint,
  run,
};
