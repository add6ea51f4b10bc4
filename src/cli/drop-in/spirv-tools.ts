// Stand-ins for spirv-as, spirv-dis and spirv-val, and what they share with spirv-opt.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { AssembleOptions, DisassembleOptions, ValidateOptions } from "../../api/index.js";
import { assemble, disassemble, validate } from "../../api/index.js";
import { type Diagnostic, ShaderError } from "../../base/shader-error.js";
import { type Limit, LIMITS, type Relaxation, RELAXATIONS } from "../../spirv/validate/settings.js";
import { type Target, TARGETS } from "../../spirv/version.js";
import { isError } from "../diagnostics.js";
import { isFolder, readBytes, readText, STANDARD_STREAM } from "../files.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";
import { writeStandardError } from "../streams.js";
import { type FlagAction, type FlagTable, readArguments, wholeNumber } from "./arguments.js";
import { type DropIn, oneLine } from "./drop-in.js";

// The originals exit with the low byte of their library's error code.
const INVALID_TEXT = 251;
const INVALID_BINARY = 252;

export interface ToolSettings<Options> {
  input?: string;
  output?: string;
  options: Options;
}

function setInput(settings: ToolSettings<unknown>, path: string): void {
  if (settings.input !== undefined) throw new UsageError("More than one input file specified");
  settings.input = path;
}

export function setTarget({ options }: ToolSettings<{ target?: Target }>, name: string): void {
  if (!Object.hasOwn(TARGETS, name)) throw new UsageError(`Unrecognized target env: ${name}`);
  options.target = name as Target;
}

export const complaint = (message: string): string => `error: ${message}`;

/** Runs `work`, and prints the errors of a ShaderError with `describe`. */
export function succeeds(work: () => void, describe: (error: Diagnostic) => string): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    for (const diagnostic of error.diagnostics.filter(isError)) {
      writeStandardError(`error: ${describe(diagnostic)}\n`);
    }
    return false;
  }
}

/** The originals' "line" is the number of the instruction, from 1. */
function instructionNumber(bytes: Buffer, wordOffset: number): number {
  const isBigEndian = bytes[0] === 0x07;
  let number = 0;
  for (let at = 5; at <= wordOffset && at * 4 + 4 <= bytes.length; number++) {
    const first = isBigEndian ? bytes.readUInt32BE(at * 4) : bytes.readUInt32LE(at * 4);
    at += Math.max(1, first >>> 16);
  }
  return number;
}

export const describeIn =
  (bytes: Buffer) =>
  (error: Diagnostic): string =>
    `line ${instructionNumber(bytes, error.wordOffset ?? 0)}: ${oneLine(error)}`;

export function assertValid(bytes: Uint8Array | Uint32Array, options: ValidateOptions): void {
  const diagnostics = validate(bytes, options);
  if (diagnostics.some(isError)) throw new ShaderError(diagnostics);
}

const AS_FLAGS: FlagTable<ToolSettings<AssembleOptions>> = {
  X: setInput,
  "-o X": (s, path) => (s.output = path),
  "--target-env X, --target-env=X": setTarget,
  "--preserve-numeric-ids": (s) => (s.options.preserveNumericIds = true),
};

export const spirvAs: DropIn = {
  summary: "assemble SPIR-V with spirv-as's flags",
  flags: Object.keys(AS_FLAGS),
  complaint,
  run(args) {
    const settings = readArguments(args, AS_FLAGS, { options: { target: "spv1.6" } });
    const { input = STANDARD_STREAM, output = "out.spv", options } = settings;
    const isDone = succeeds(
      () => writeOutput(output, assemble(readText(input), options), [input]),
      (error) => `${error.line}: ${error.column}: ${oneLine(error)}`,
    );
    return isDone ? 0 : INVALID_TEXT;
  },
};

const DIS_FLAGS: FlagTable<ToolSettings<DisassembleOptions>> = {
  X: setInput,
  "-o X": (s, path) => (s.output = path),
  "--color": (s) => (s.options.color = true),
  "--no-color": (s) => (s.options.color = false),
  "--no-indent": (s) => (s.options.indent = false),
  "--no-header": (s) => (s.options.header = false),
  "--raw-id": (s) => (s.options.rawIds = true),
  "--offsets": (s) => (s.options.offsets = true),
};

export const spirvDis: DropIn = {
  summary: "disassemble SPIR-V with spirv-dis's flags",
  flags: Object.keys(DIS_FLAGS),
  complaint,
  run(args) {
    const settings = readArguments(args, DIS_FLAGS, { options: {} });
    const { input = STANDARD_STREAM, output = STANDARD_STREAM, options } = settings;
    options.color ??= output === STANDARD_STREAM && process.stdout.isTTY === true;
    const bytes = readBytes(input);
    if (succeeds(() => writeOutput(output, disassemble(bytes, options), [input]), oneLine))
      return 0;
    // To the original, a file that is not whole words is one that it could not read.
    return bytes.length % 4 === 0 ? INVALID_BINARY : 1;
  },
};

type ValidationAction = FlagAction<ToolSettings<ValidateOptions>>;

const relaxing =
  (name: Relaxation): ValidationAction =>
  ({ options }) =>
    (options.relax = [...(options.relax ?? []), name]);

const limiting =
  (name: Limit): ValidationAction =>
  ({ options }, most) =>
    (options.limits = { ...options.limits, [name]: wholeNumber(most) });

export const VALIDATION_FLAGS: FlagTable<ToolSettings<ValidateOptions>> = {
  X: setInput,
  "--target-env X, --target-env=X": setTarget,
  ...Object.fromEntries(RELAXATIONS.map((name) => [`--${name}`, relaxing(name)])),
  ...Object.fromEntries(
    (Object.keys(LIMITS) as Limit[]).map((name) => [
      `--max-${name} X, --max-${name}=X`,
      limiting(name),
    ]),
  ),
};

function modulesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".spv")).map((name) => join(path, name));
}

export const spirvVal: DropIn = {
  summary: "validate SPIR-V with spirv-val's flags",
  flags: Object.keys(VALIDATION_FLAGS),
  complaint,
  run(args) {
    const settings = readArguments(args, VALIDATION_FLAGS, { options: {} });
    const { input = STANDARD_STREAM, options } = settings;
    const verdicts = modulesAt(input).map((path) => {
      const bytes = readBytes(path);
      const describe = (error: Diagnostic): string =>
        (path === input ? "" : `${path}: `) + describeIn(bytes)(error);
      return succeeds(() => assertValid(bytes, options), describe);
    });
    return verdicts.includes(false) ? 1 : 0;
  },
};
