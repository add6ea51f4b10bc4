// The stand-in for spirv-cross. Its text differs from the original's, but what an application binds
// to is the same: registers, Metal's indices, semantics, the entry point's name and the macros.

import {
  type CompileOptions,
  ESSL_VERSIONS,
  GLSL_VERSIONS,
  optionRules,
  type Options,
} from "../../api/compile-options.js";
import { EVERYTHING } from "../../api/compile.js";
import { fromSpirv } from "../../api/ends/from-spirv.js";
import { compileWith, type Toolchain } from "../../api/pipeline.js";
import { reflect } from "../../api/reflect.js";
import { Diagnostics } from "../../base/diagnostics.js";
import { allStages, STAGE_SUFFIXES } from "../../base/stage.js";
import { WEBGPU } from "../../lower/program/conventions.js";
import type { DataType, Resource } from "../../reflect/reflection.js";
import { readModule } from "../../spirv/binary/module.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import { readBytes, STANDARD_STREAM } from "../files.js";
import { writeOutput } from "../outputs.js";
import { UsageError } from "../status.js";
import { writeStandardError } from "../streams.js";
import {
  allowApproximations,
  alreadySo,
  choose,
  type FlagTable,
  noEffect,
  readArguments,
  wholeNumber,
} from "./arguments.js";
import { type DropIn, oneLine } from "./drop-in.js";
import { switchSet } from "./edits.js";
import { crossReflection } from "./spirv-cross-reflection.js";
import { complaint, succeeds } from "./spirv-tools.js";
import { namesIn, rename, sourceLanguageOf } from "./words.js";

interface CrossSettings {
  input?: string;
  output?: string;
  language?: "hlsl" | "msl" | "reflection";
  isVulkan?: boolean;
  isEs?: boolean;
  version?: string;
  fixesDepth?: boolean;
  pushesToBlock?: boolean;
  keepsBindings?: boolean;
  readonly newNames: Map<string, string>;
  readonly options: Options;
}

/** Where the original has the sizes of buffers. */
const BUFFER_SIZES = 25;

const STAGES = Object.fromEntries(allStages().map((stage) => [STAGE_SUFFIXES[stage], stage]));

/** `digits` is 20100 for Metal 2.1, or 51 for Shader Model 5.1. */
function setVersion(
  settings: CrossSettings,
  option: "mslVersion" | "shaderModel",
  digits: string,
): void {
  const number = wholeNumber(digits);
  const [major, minor] =
    option === "mslVersion" ? [number / 1e4, (number / 100) % 100] : [number / 10, number % 10];
  const version = `${Math.floor(major)}.${Math.floor(minor)}`;
  const { accepts, expected } = optionRules()[option];
  if (!accepts(version))
    throw new UsageError(`unsupported version '${digits}'; it must mean ${expected}`);
  Object.assign(settings.options, { [option]: version });
}

const FLAGS: FlagTable<CrossSettings> = {
  X: (s, path) => (s.input = path),
  "--output X": (s, path) => (s.output = path),
  "--entry X": (s, name) => (s.options.entryPoint = name),
  "--stage X": (s, name) => (s.options.stage = choose("stage", name, STAGES)),
  "--rename-entry-point X": (s, name, rest) => {
    s.newNames.set(name, rest.takeValue());
    choose("stage", rest.takeValue(), STAGES);
  },
  "--flip-vert-y": (s) => (s.options.invertY = true),
  "--fixup-clipspace": (s) => (s.fixesDepth = true),
  "--remove-unused-variables": alreadySo,
  "--force-temporary, --relax-nan-checks": noEffect,
  "--approximate X": (s, names) => allowApproximations(s.options, names),
  "--reflect": (s, _, rest) => {
    s.language = "reflection";
    if (rest.peek() === "json") rest.take();
  },

  "-V, --vulkan-semantics": (s) => (s.isVulkan = true),
  "--es": (s) => (s.isEs = true),
  "--no-es": (s) => (s.isEs = false),
  "--version X": (s, version) => (s.version = version),
  "--glsl-emit-push-constant-as-ubo": (s) => (s.pushesToBlock = true),
  "--glsl-emit-ubo-as-plain-uniforms": (s) => (s.options.looseUniforms = true),

  "--hlsl": (s) => (s.language ??= "hlsl"),
  "--shader-model X": (s, digits) => setVersion(s, "shaderModel", digits),
  "--hlsl-enable-compat": (s) => allowApproximations(s.options, "point-size"),
  "--hlsl-enable-16bit-types": alreadySo,
  "--set-hlsl-vertex-input-semantic X, --set-hlsl-named-vertex-input-semantic X": (
    { options },
    key,
    rest,
  ) => {
    options.hlslSemantics = { ...options.hlslSemantics, [key]: rest.takeValue() };
    if (!optionRules().hlslSemantics.accepts(options.hlslSemantics))
      throw new UsageError(`${rest.flag}: a semantic must follow`);
  },

  "--msl": (s) => (s.language ??= "msl"),
  "--msl-version X": (s, digits) => setVersion(s, "mslVersion", digits),
  "--msl-argument-buffers": (s) => (s.options.mslArgumentBuffers = true),
  "--msl-decoration-binding": (s) => (s.keepsBindings = true),
  "--msl-framebuffer-fetch, --msl-texture-buffer-native": alreadySo,
  "--msl-ios, --msl-force-native-arrays": noEffect,
};

/** The parts of a module's output that depend on its language. */
interface Plan {
  readonly module: Uint32Array;
  readonly options: CompileOptions;
}

const isUniform = ({ kind }: Resource): boolean => kind === "uniform-buffer";
const countOf = (type: DataType): number =>
  type.kind === "array" ? (type.count ?? 1) * countOf(type.element) : 1;

/** Where the target has no groups, the original leaves them out. */
function withoutGroups(module: Uint32Array, used: readonly Resource[]): Uint32Array {
  for (const group of new Set(used.map(({ group }) => group)))
    if (group) module = switchSet(module, group, 0);
  return module;
}

function planHlsl(
  module: Uint32Array,
  { options }: CrossSettings,
  used: readonly Resource[],
): Plan {
  if (!options.shaderModel) throw new UsageError("--hlsl needs --shader-model, of 50 or later");
  const isFlat = options.shaderModel === "5.0";
  if (isFlat) module = withoutGroups(module, used);
  // The original gives push constants no register, so a compiler takes the first that is free.
  const taken = used
    .filter((each) => isUniform(each) && (isFlat || each.group === 0))
    .map(({ binding }) => binding);
  let binding = 0;
  while (taken.includes(binding)) binding++;
  const own = { hlslByteBuffers: true, drawsFromZero: true, pushConstants: { group: 0, binding } };
  return { module, options: { ...options, ...own, from: "spirv", to: "hlsl" } };
}

function tablesOf({ kind }: Resource): ("buffer" | "texture" | "sampler")[] {
  if (kind === "combined-sampler") return ["texture", "sampler"];
  if (kind === "sampler") return [kind];
  return /^(uniform-buffer|storage-buffer|push-constants|acceleration-structure)$/.test(kind)
    ? ["buffer"]
    : ["texture"];
}

/** The original numbers resources in the order in which the module declares them. */
function planMsl(
  module: Uint32Array,
  { options, keepsBindings }: CrossSettings,
  used: readonly Resource[],
): Plan {
  const next = { buffer: 0, texture: 0, sampler: 0 };
  const mslBindings: Options["mslBindings"] = {};
  for (const resource of options.mslArgumentBuffers ? [] : used) {
    const { name, group, binding, type, kind } = resource;
    if (kind === "input-attachment") continue;
    const indices = (mslBindings[binding === undefined ? name : `${binding}@${group}`] ??= {});
    for (const table of tablesOf(resource)) {
      indices[table] ??= keepsBindings && binding !== undefined ? binding : next[table];
      if (!keepsBindings || binding === undefined) next[table] += countOf(type);
    }
  }
  return {
    module,
    options: { ...options, mslBindings, mslBufferSizes: BUFFER_SIZES, from: "spirv", to: "msl" },
  };
}

/** Without flags it writes the version that the module's source had. */
function planGlsl(module: Uint32Array, settings: CrossSettings, used: readonly Resource[]): Plan {
  const options = { ...settings.options, from: "spirv", to: "glsl" } as const;
  if (settings.isVulkan) return { module, options };
  // In the original, push constants are plain uniforms unless a flag says otherwise.
  const pushesLoosely =
    !settings.pushesToBlock && used.some(({ kind }) => kind === "push-constants");
  if (pushesLoosely && !options.looseUniforms && settings.version !== "100" && used.some(isUniform))
    throw new UsageError(
      "push constants beside uniform blocks need --glsl-emit-push-constant-as-ubo or --glsl-emit-ubo-as-plain-uniforms",
    );
  const looseUniforms = options.looseUniforms || pushesLoosely;
  const source = sourceLanguageOf(module);
  const wasEs = source?.language === SourceLanguage.ESSL;
  const isGlsl = wasEs || source?.language === SourceLanguage.GLSL;
  const {
    isEs = wasEs,
    version = isGlsl && isEs === wasEs ? String(source?.version) : isEs ? "310" : "450",
  } = settings;
  const to = isEs ? "essl" : "glsl";
  const known: readonly string[] = isEs ? ESSL_VERSIONS : GLSL_VERSIONS;
  const chosen = choose("version", version, Object.fromEntries(known.map((each) => [each, each])));
  return {
    module: withoutGroups(module, used),
    options: { ...options, to, [`${to}Version`]: chosen, looseUniforms },
  };
}

/** Reads the module as one whose depth is OpenGL's, and whose Y needs no change. */
const WITH_OPENGL_DEPTH: Toolchain = {
  ...EVERYTHING,
  frontEnds: {
    spirv: (stages, diagnostics) =>
      fromSpirv(stages, diagnostics).map((parsed) => ({
        ...parsed,
        conventions: { ...WEBGPU, depthStartsAtZero: false },
      })),
  },
};

/** OpenGL's hosts find a block by its name, to which Spirant adds the binding and the original does not. */
function withPlainBlockNames(code: string, used: readonly Resource[]): string {
  for (let { type } of used) {
    while (type.kind === "array") type = type.element;
    if (
      type.kind !== "struct" ||
      !/^\w+$/.test(type.name) ||
      new RegExp(`\\b${type.name}\\b`).test(code)
    )
      continue;
    code = code.replace(
      new RegExp(`(?<=\\b(?:uniform|buffer) ${type.name})_\\d+_\\d+(?= \\{)`),
      "",
    );
  }
  return code;
}

function translate(bytes: Uint8Array, settings: CrossSettings): string {
  const { language, options, newNames, fixesDepth } = settings;
  const whole = reflect(bytes, { from: "spirv" });
  const entry = whole.entryPoints.find(
    ({ name, stage }) =>
      name === (options.entryPoint ?? name) && stage === (options.stage ?? stage),
  );
  if (!entry) throw new UsageError("Could not find such an entry point");
  if (language === "reflection")
    return `${JSON.stringify(crossReflection(whole, entry), undefined, 4)}\n`;

  const used = whole.resources.filter(({ usedBy }) => usedBy.includes(entry.name));
  const name = newNames.get(entry.name) || (language === "hlsl" ? "main" : entry.name);
  let module = readModule(bytes, new Diagnostics()).words;
  // Only one entry point is written, so any other that has the name can lose it.
  for (const [from, to] of name === entry.name
    ? []
    : [
        [name, ""],
        [entry.name, name],
      ])
    while (namesIn(module, Op.EntryPoint).includes(from))
      module = rename(module, Op.EntryPoint, to, from);
  Object.assign(options, { entryPoint: name, stage: entry.stage });
  const plan = (language === "hlsl" ? planHlsl : language === "msl" ? planMsl : planGlsl)(
    module,
    settings,
    used,
  );
  if (fixesDepth) plan.options.keepConventions = "texture";
  const toolchain = fixesDepth && language ? WITH_OPENGL_DEPTH : EVERYTHING;
  const { code, warnings } = compileWith(toolchain, plan.module, plan.options);
  for (const warning of warnings) writeStandardError(`warning: ${oneLine(warning)}\n`);
  if (!language) return withPlainBlockNames(code as string, used);
  return (code as string).replace(/\bSPEC_CONSTANT_(?=\d)/g, "SPIRV_CROSS_CONSTANT_ID_");
}

function run(args: readonly string[]): number {
  const settings = readArguments<CrossSettings>(args, FLAGS, { options: {}, newNames: new Map() });
  const { input, output = STANDARD_STREAM } = settings;
  if (input === undefined) throw new UsageError("Didn't specify input file.");
  const bytes = readBytes(input);
  return succeeds(() => writeOutput(output, translate(bytes, settings), [input]), oneLine) ? 0 : 1;
}

export const spirvCross: DropIn = {
  summary: "translate SPIR-V with spirv-cross's flags",
  flags: Object.keys(FLAGS),
  versionFlags: ["--revision"],
  complaint,
  run,
};
