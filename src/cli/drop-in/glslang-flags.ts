import type { Stage } from "../../base/stage.js";
import { UsageError } from "../status.js";
import {
  alreadySo,
  choose,
  type FlagAction,
  type FlagTable,
  noEffect,
  wholeNumber,
} from "./arguments.js";
import { cName, CompilerSettings, stagesBySuffix } from "./compiler.js";
import type { LooseBlock } from "./relaxed.js";

export class GlslangSettings extends CompilerSettings {
  readonly files: string[] = [];
  /** Without it, shaders are checked by OpenGL's rules and nothing is written. */
  makesSpirv = false;
  onlyPreprocesses = false;
  /** Without -V: whether each stage must be whole, and the stages must fit together. */
  links = false;
  isRelaxed = false;
  looseBlock: LooseBlock = { name: "gl_DefaultUniformBlock" };
  readonly preamble: string[] = [];
  /** Of a source without `#version`, when it is only checked. */
  defaultVersion = "100";
  isHlsl = false;
  readsStandardInput = false;
  stage: Stage | undefined;
  entryPoint: string | undefined;
  sourceEntryPoint: string | undefined;
  printsListing = false;
  printsAssembly = false;
  validates = false;
  writesHex = false;
  variableName: string | undefined;
  depfile: string | undefined;
  showsFileNames = true;
  showsMessages = true;
  showsColumns = false;
  showsAbsolutePaths = false;
}

type Action = FlagAction<GlslangSettings>;

function setEnvironment(settings: GlslangSettings, name: string): void {
  const match = /^vulkan(1\.[0-4])$|^spirv(1\.[0-6])$/.exec(name);
  if (!match) throw new UsageError(`unsupported --target-env '${name}'`);
  settings.vulkan = match[1] ?? settings.vulkan;
  settings.spirv = match[2] ?? settings.spirv;
  settings.makesSpirv = true;
}

function setVariableName(settings: GlslangSettings, name: string): void {
  settings.variableName = cName("--vn", name);
  settings.writesHex = true;
}

const shifting =
  (kind: Parameters<CompilerSettings["addShifts"]>[0]): Action =>
  (settings, _, rest) =>
    settings.addShifts(kind, rest, stagesBySuffix());

const shiftSpellings = (name: string, short: string): string =>
  `--shift-${name}-binding, --shift-${name}-bindings, --${short}`;

export const GLSLANG_FLAGS: FlagTable<GlslangSettings> = {
  X: (s, file) => s.files.push(file),
  "--stdin": (s) => (s.readsStandardInput = true),
  "-S X": (s, name) => (s.stage = choose("stage", name, stagesBySuffix())),
  "-D": (s) => (s.isHlsl = true),
  "-e X, --entry-point X": (s, name) => (s.entryPoint = name),
  "--source-entrypoint X, --sep X": (s, name) => (s.sourceEntryPoint = name),
  "--glsl-version X": (s, version) => s.forceVersion(version),
  "-d": (s) => (s.defaultVersion = "110"),
  "-l": (s) => (s.links = true),
  "--no-link": (s) => (s.options.library = true),
  "-R": (s) => (s.isRelaxed = true),
  "--set-default-uniform-block X, --sdub X": (s, name, rest) => {
    const [group, binding] = [rest.takeValue(), rest.takeValue()].map(wholeNumber);
    s.looseBlock = { name, place: { group, binding } };
  },

  "-PX, --P X, --preamble-text X": (s, text) => s.preamble.push(text),
  "-DX, --D X, --define-macro X": (s, definition) => s.define(definition),
  "-UX, --U X, --undef-macro X": (s, name) => s.defines.delete(name),
  "-IX": (s, folder) => s.includeDirs.push(folder),
  "-E": (s) => (s.onlyPreprocesses = true),

  "-V, -V100": (s) => (s.makesSpirv = true),
  "--client X": (s, name) => (s.makesSpirv = choose("--client", name, { vulkan100: true })),
  "--target-env X": setEnvironment,
  "-g": (s) => (s.options.debug = true),
  "-gV, -gVS": (s) => (s.options.debug = "source"),
  "-g0": (s) => (s.options.strip = true),
  "-O": (s) => (s.options.optimize = "speed"),
  "-Os": (s) => (s.options.optimize = "size"),
  "-Od": (s) => (s.options.optimize = false),
  "--invert-y, --iy": (s) => (s.options.invertY = true),
  "--nan-clamp": (s) => (s.options.nanClamp = true),
  "--discard-is-terminate": (s) => (s.options.discard = "terminate"),
  "--hlsl-enable-16bit-types": (s) => (s.options.hlsl16BitTypes = true),
  "--hlsl-offsets": (s) => (s.wantsHlslOffsets = true),
  "--hlsl-dx-position-w": (s) => (s.options.directxPositionW = true),
  "--no-storage-format, --nsf": (s) => (s.options.hlslUnknownFormats = true),
  "--approximate X, --approximate=X": (s, names) => s.approximate(names),
  "--spirv-val": (s) => (s.validates = true),

  "--auto-map-bindings, --auto-map-binding, --amb": alreadySo,
  "--auto-map-locations, --aml": alreadySo,
  "--hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping": (s) => (s.shiftsRegisters = true),
  [shiftSpellings("ubo", "sub")]: shifting("uniform-buffer"),
  [shiftSpellings("cbuffer", "scb")]: shifting("uniform-buffer"),
  [shiftSpellings("ssbo", "sbb")]: shifting("storage-buffer"),
  [shiftSpellings("texture", "stb")]: shifting("texture"),
  [shiftSpellings("image", "sib")]: shifting("storage-texture"),
  [shiftSpellings("sampler", "ssb")]: shifting("sampler"),
  [shiftSpellings("combined-sampler", "scsb")]: shifting("combined-sampler"),
  [shiftSpellings("as", "sab")]: shifting("acceleration-structure"),
  [shiftSpellings("uav", "suavb")]: shifting("uav"),

  "-o X": (s, path) => (s.output = path),
  "-x": (s) => (s.writesHex = true),
  "--variable-name X, --vn X": setVariableName,
  "--depfile X": (s, path) => (s.depfile = path),
  "-H": (s) => (s.printsListing = s.makesSpirv = true),
  "--spirv-dis": (s) => (s.printsAssembly = true),

  "--quiet": (s) => (s.showsFileNames = false),
  "-s": (s) => (s.showsMessages = s.showsFileNames = false),
  "-w, --suppress-warnings": (s) => (s.showsWarnings = false),
  "--error-column": (s) => (s.showsColumns = true),
  "--absolute-path": (s) => (s.showsAbsolutePaths = true),
  "-C, --enhanced-msgs, --relax-set-binding-limits": alreadySo,
  "-t, --keep-uncalled, --ku": noEffect,
};
