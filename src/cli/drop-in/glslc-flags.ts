import type { Stage } from "../../base/stage.js";
import { UsageError } from "../status.js";
import { alreadySo, choose, type FlagAction, type FlagTable } from "./arguments.js";
import { CompilerSettings, stagesBySuffix } from "./compiler.js";

/** What some flags say about the files that follow them. */
interface FileSettings {
  from?: "glsl" | "hlsl";
  stage?: Stage;
  entryPoint?: string;
}

export interface GlslcInput extends FileSettings {
  readonly path: string;
}

export class GlslcSettings extends CompilerSettings {
  readonly inputs: GlslcInput[] = [];
  readonly following: FileSettings = {};
  /** One output for each input, named after it. */
  isSeparate = false;
  writesAssembly = false;
  onlyPreprocesses = false;
  format: "bin" | "c" | "num" = "bin";
  dependencies: "only" | "also" | undefined;
  depfile: string | undefined;
  depfileTarget: string | undefined;
  /** Whether `-M` prints phony rules. A depfile always has them. */
  printsPhonyRules = false;
  warningsAreErrors = false;
}

const stageNames = (): Record<string, Stage> => ({
  ...stagesBySuffix(),
  vertex: "vertex",
  fragment: "fragment",
  tesscontrol: "tess-control",
  tesseval: "tess-evaluation",
  geometry: "geometry",
  compute: "compute",
});

function versionIn(flag: string, value: string, pattern: RegExp): string {
  const match = pattern.exec(value);
  if (!match) throw new UsageError(`unsupported value '${value}' in '${flag}=${value}'`);
  return match[1] ?? "1.0";
}

const shifting =
  (kind: Parameters<CompilerSettings["addShifts"]>[0]): FlagAction<GlslcSettings> =>
  (settings, _, rest) =>
    settings.addShifts(kind, rest, stageNames());

export const GLSLC_FLAGS: FlagTable<GlslcSettings> = {
  X: (s, path) => s.inputs.push({ path, ...s.following }),
  "-x X, -xX": (s, name) =>
    (s.following.from = choose("language", name, { glsl: "glsl", hlsl: "hlsl" } as const)),
  "-fshader-stage=X": (s, name) => (s.following.stage = choose("stage", name, stageNames())),
  "-fentry-point=X": (s, name) => (s.following.entryPoint = name),
  "-std=X": (s, version) => s.forceVersion(version),

  "-DX": (s, definition) => s.define(definition),
  "-I X, -IX": (s, folder) => s.includeDirs.push(folder),

  "--target-env=X": (s, name) =>
    (s.vulkan = versionIn("--target-env", name, /^vulkan(1\.[0-4])?$/)),
  "--target-spv=X": (s, name) => (s.spirv = versionIn("--target-spv", name, /^spv(1\.[0-6])$/)),
  "-g": (s) => (s.options.debug = true),
  "-O": (s) => (s.options.optimize = "speed"),
  "-Os": (s) => (s.options.optimize = "size"),
  "-O0": (s) => (s.options.optimize = false),
  "-finvert-y": (s) => (s.options.invertY = true),
  "-fnan-clamp": (s) => (s.options.nanClamp = true),
  "-fhlsl-16bit-types": (s) => (s.options.hlsl16BitTypes = true),
  "-fhlsl-offsets": (s) => (s.wantsHlslOffsets = true),
  "-fpreserve-bindings": (s) => (s.preservesBindings = true),
  "--approximate X, --approximate=X": (s, names) => s.approximate(names),

  "-fauto-bind-uniforms, -fauto-map-locations": alreadySo,
  "-fhlsl-iomap": (s) => (s.shiftsRegisters = true),
  "-fubo-binding-base, -fcbuffer-binding-base": shifting("uniform-buffer"),
  "-fssbo-binding-base": shifting("storage-buffer"),
  "-ftexture-binding-base": shifting("texture"),
  "-fimage-binding-base": shifting("storage-texture"),
  "-fsampler-binding-base": shifting("sampler"),
  "-fuav-binding-base": shifting("uav"),

  "-c": (s) => (s.isSeparate = true),
  "-S": (s) => (s.writesAssembly = s.isSeparate = true),
  "-E": (s) => (s.onlyPreprocesses = true),
  "-o X, -oX": (s, path) => (s.output = path),
  "-mfmt=X": (s, name) =>
    (s.format = choose("format", name, { bin: "bin", c: "c", num: "num" } as const)),
  "-M, -MM": (s) => (s.dependencies = "only"),
  "-MD": (s) => (s.dependencies = "also"),
  "-MP": (s) => (s.printsPhonyRules = true),
  "-MF X": (s, path) => (s.depfile = path),
  "-MT X": (s, target) => (s.depfileTarget = target),

  "-w": (s) => (s.showsWarnings = false),
  "-Werror": (s) => (s.warningsAreErrors = true),
};
