import { compile, linkModules, optimize, remap, type ValidateOptions } from "../../api/index.js";
import { readBytes, readText, STANDARD_STREAM } from "../files.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";
import {
  alreadySo,
  type FlagAction,
  type FlagTable,
  noEffect,
  readArguments,
  wholeNumber,
} from "./arguments.js";
import type { DropIn } from "./drop-in.js";
import { setDefaults, stripNonSemantic, switchSet } from "./edits.js";
import { type Nearest, NEAREST_PASSES } from "./passes.js";
import {
  assertValid,
  complaint,
  describeIn,
  succeeds,
  type ToolSettings,
  VALIDATION_FLAGS,
} from "./spirv-tools.js";

type Module = Uint8Array | Uint32Array;
type Step = Nearest | ((module: Module) => Uint32Array);

interface OptSettings extends ToolSettings<ValidateOptions> {
  readonly steps: Step[];
  skipsValidation?: boolean;
  validatesResult?: boolean;
  legalizes?: boolean;
  preservesBindings?: boolean;
  isInConfig?: boolean;
}

/** A run of passes is one run of the optimizer. */
const optimizing =
  (nearest: Nearest): FlagAction<OptSettings> =>
  (settings, _, { flag }) => {
    const { steps } = settings;
    const last = typeof steps.at(-1) === "object" ? (steps.pop() as Nearest) : nearest;
    const goal = last.goal === "speed" ? last.goal : nearest.goal;
    steps.push({ goal, dropsBindings: last.dropsBindings || nearest.dropsBindings });
    settings.legalizes ||= flag === "--legalize-hlsl";
  };

/** Linking one module merges what it declares twice, and numbers its ids without gaps. */
const compacted = (module: Module): Uint32Array =>
  linkModules([module], { library: true, allowUnresolved: true });

const frozen = (module: Module): Uint32Array =>
  compile(module, { from: "spirv", to: "spirv", freezeSpecializations: true }).code;

function readConfig(settings: OptSettings, path: string): void {
  if (settings.isInConfig)
    throw new UsageError("-Oconfig may not be used inside the configuration file");
  settings.isInConfig = true;
  readArguments(readText(path).replace(/#.*/g, "").match(/\S+/g) ?? [], FLAGS, settings);
  settings.isInConfig = false;
}

const FLAGS: FlagTable<OptSettings> = {
  ...VALIDATION_FLAGS,
  "-o X": (s, path) => (s.output = path),
  "--skip-validation": (s) => (s.skipsValidation = true),
  "--validate-after-all": (s) => (s.validatesResult = true),
  "--preserve-bindings": (s) => (s.preservesBindings = true),
  "--preserve-interface, --preserve-spec-constants": alreadySo,
  "--loop-peeling-threshold=X": noEffect,
  "-Oconfig=X": readConfig,
  ...Object.fromEntries(
    Object.entries(NEAREST_PASSES).map(([key, nearest]) => [key, optimizing(nearest)]),
  ),
  "--compact-ids, --remove-duplicates, --unify-const, --flatten-decorations": (s) =>
    s.steps.push(compacted),
  "--canonicalize-ids": (s) => s.steps.push((module) => remap(module)),
  "--strip-debug": (s) => s.steps.push((module) => remap(module, { strip: true })),
  "--strip-nonsemantic, --strip-reflect": (s) => s.steps.push(stripNonSemantic),
  "--freeze-spec-const": (s) => s.steps.push(frozen),
  "--set-spec-const-default-value X, --set-spec-const-default-value=X": (s, pairs) =>
    s.steps.push((module) => setDefaults(module, pairs)),
  "--switch-descriptorset=X": (s, sets) => {
    const [from, to = ""] = sets.split(":");
    const numbers = [wholeNumber(from), wholeNumber(to)] as const;
    s.steps.push((module) => switchSet(module, ...numbers));
  },
};

function transform(input: Module, settings: OptSettings): Module {
  const { options, steps, preservesBindings, legalizes } = settings;
  const relax = [
    ...(options.relax ?? []),
    ...(legalizes ? ["before-hlsl-legalization" as const] : []),
  ];
  if (!settings.skipsValidation) assertValid(input, { ...options, relax });
  const result = steps.reduce<Module>((module, step) => {
    if (typeof step === "function") return step(module);
    return optimize(module, {
      goal: step.goal,
      removeUnusedBindings: step.dropsBindings && !preservesBindings,
    });
  }, input);
  // What is still illegal must not pass for legalized.
  if (settings.validatesResult || legalizes) assertValid(result, options);
  return result;
}

function run(args: readonly string[]): number {
  const settings = readArguments<OptSettings>(args, FLAGS, { options: {}, steps: [] });
  const { input = STANDARD_STREAM, output } = settings;
  if (output === undefined) throw new UsageError("-o required");
  const bytes = readBytes(input);
  return succeeds(() => writeOutput(output, transform(bytes, settings)), describeIn(bytes)) ? 0 : 1;
}

export const spirvOpt: DropIn = {
  summary: "optimize SPIR-V with spirv-opt's flags",
  flags: Object.keys(FLAGS),
  complaint,
  run,
};
