// What HLSL tells the preprocessor.
import { lazy } from "../../../base/lazy.js";
import { type Stage, stageOfFileName } from "../../../base/stage.js";
import type { Rules } from "../../preprocess/index.js";
import type { Language, PreprocessOptions } from "../../preprocess/language.js";
import type { HlslOptions } from "../options.js";

const RULES: Rules = {
  predefinedPrefixes: ["__"],
  reservedPrefix: "__",
  undefinedInConditionIsError: false,
  lineNumbersNextLine: true,
  allowsPasting: true,
  directives: ["pragma"],
  followsCpp: true,
  constantKeywords: ["static", "const"],
  farReachingWords: /^(?:ext_|Spirv(?:Opaque)?Type$|(?:Resource|Sampler)DescriptorHeap$)/,
};

/** The index is the number that DXC gives the stage. */
const STAGE_NAMES = ["PIXEL", "VERTEX", "GEOMETRY", "HULL", "DOMAIN", "COMPUTE", "LIBRARY"];
const STAGE_NUMBERS: Partial<Record<Stage, number>> = {
  fragment: 0,
  vertex: 1,
  geometry: 2,
  "tess-control": 3,
  "tess-evaluation": 4,
  compute: 5,
  mesh: 13,
  task: 14,
};

function macrosFor(options: HlslOptions & PreprocessOptions): Map<string, number | undefined> {
  const { edition, shaderModel, version, has16BitTypes } = options;
  const stage = options.stage ?? stageOfFileName(options.fileName);
  const [major, minor] = shaderModel.split(".").map(Number);
  return new Map([
    ["__DXC_VERSION_MAJOR", 1],
    ["__DXC_VERSION_MINOR", 9],
    ["__DXC_VERSION_RELEASE", 0],
    ["__DXC_VERSION_COMMITS", 0],
    // The preprocessor computes these two.
    ["__COUNTER__", 0],
    ["__has_include", 0],
    ["__spirv__", 1],
    ["__SPIRV_MAJOR_VERSION__", version && version >> 16],
    ["__SPIRV_MINOR_VERSION__", version && (version >> 8) & 0xff],
    ["__hlsl_dx_compiler", 1],
    ["__HLSL_VERSION", edition],
    ["__HLSL_ENABLE_16_BIT", has16BitTypes ? 1 : undefined],
    ["__SHADER_TARGET_MAJOR", major],
    ["__SHADER_TARGET_MINOR", minor],
    ["__SHADER_TARGET_STAGE", (stage && STAGE_NUMBERS[stage]) ?? STAGE_NAMES.indexOf("LIBRARY")],
    ["__SHADER_STAGE_NODE", 15],
    ["__SHADER_STAGE_MESH", STAGE_NUMBERS.mesh],
    ["__SHADER_STAGE_AMPLIFICATION", STAGE_NUMBERS.task],
    ...STAGE_NAMES.map((name, i) => [`__SHADER_STAGE_${name}`, i] as const),
  ]);
}

export function hlslLanguage(options: HlslOptions & PreprocessOptions): Language {
  const macros = lazy(() => macrosFor(options));
  return {
    start: () => RULES,
    predefined: (name) => macros().get(name)?.toString(),
    // As in DXC, a shader may replace a predefined macro.
    allowsReserved: true,
  };
}
