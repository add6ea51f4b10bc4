// `#version`, `#extension` and `#pragma`, and what GLSL tells the preprocessor.
import { type Diagnostics, fail } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { didYouMean } from "../../../base/suggest.js";
import { isRayStage } from "../../../ir/stages.js";
import type { Language as PreprocessorHooks, Rules } from "../../preprocess/index.js";
import { type Directive, Token } from "../../preprocess/tokens.js";
import type { Catalog } from "./catalog.js";
import { type ExtensionNames, extensionTable, impliedBy } from "./extensions.js";
import { INTRINSICS } from "./features.js";
import {
  type Availability,
  DESKTOP_VERSIONS,
  type Dialect,
  ES_VERSIONS,
  Language,
} from "./language.js";

const ES_PROFILES = ["es"];
const DESKTOP_PROFILES = ["core", "compatibility"];
/** Shadertoy's. It is 0 only on a weak device. */
const PERFORMANCE = "HW_PERFORMANCE";
const PREDEFINED_PREFIXES = ["GL_", "__VERSION__", "VULKAN", PERFORMANCE];
const DIRECTIVES = ["version", "extension", "pragma"];

/** They add variables or capabilities, or name a declaration by its location. */
const FAR_REACHING_WORDS =
  /^(?:gl_|spirv_|interpolateAt|vector$|.?coop|\w+heap$|trace|executeCall|hitObject)/;

/** What a shader without `#version` is. */
const DEFAULT_VERSIONS: Record<Dialect, number> = {
  webgl: 100,
  shadertoy: 300,
  opengl: 110,
  vulkan: 450,
};

function readVersion({ operands, position }: Directive): number {
  const [number, profile, extra] = operands;
  const version = Number(/^\d+$/.test(number?.text ?? "") ? number.text : 0);
  const isEs = ES_VERSIONS.includes(version);
  if (!isEs && !DESKTOP_VERSIONS.includes(version)) {
    const hint = `the versions are ${DESKTOP_VERSIONS.join(", ")}, 100, 300 es, 310 es and 320 es`;
    fail("bad-version", "this is not a version of GLSL", number?.position ?? position, { hint });
  }
  if (isEs && version > 100 && profile?.text !== "es") {
    fail("bad-version", `version ${version} must be followed by 'es'`, number.position);
  }
  const profiles = isEs ? ES_PROFILES : DESKTOP_PROFILES;
  const unexpected =
    profile && (version < 150 || !profiles.includes(profile.text)) ? profile : extra;
  if (unexpected) {
    const message = `unexpected '${unexpected.text}' after #version ${version}`;
    fail("bad-version", message, unexpected.position);
  }
  return version;
}

function languageOf(directive: Directive | undefined, asked: Dialect | undefined): Language {
  const version = directive ? readVersion(directive) : DEFAULT_VERSIONS[asked ?? "webgl"];
  const isEs = ES_VERSIONS.includes(version);
  const isWebGlVersion = isEs && version <= 300;
  const language = new Language(version, isEs, asked ?? (isWebGlVersion ? "webgl" : "vulkan"));
  const position = directive?.position ?? NOWHERE;
  if (language.isWebGl && !isWebGlVersion) {
    fail("bad-version", `WebGL takes ESSL 1.00 and 3.00, and this is ${language.name}`, position);
  }
  if (!language.allows("gl 140 310es")) {
    fail("bad-version", `Vulkan needs GLSL 1.40 or ESSL 3.10, not ${language.name}`, position, {
      hint: `use the dialect "${isEs ? "webgl" : "opengl"}"`,
    });
  }
  return language;
}

/** Where an extension exists, by its name with the "GL_". WebGL has none of the catalog's. */
function availabilityOf(
  language: Language,
  catalog: Catalog<ExtensionNames>,
  name: string,
): Availability | undefined {
  if (!/^GL_[A-Z\d]+_.*[a-z]/.test(name)) return undefined;
  const extension = name.slice(3);
  if (!extensionTable(catalog).has(extension) && !language.isWebGl) catalog.open();
  return extensionTable(catalog).get(extension);
}

function isSupported(language: Language, catalog: Catalog<ExtensionNames>, name: string): boolean {
  const availability = availabilityOf(language, catalog, name);
  return availability !== undefined && language.allows(availability);
}

/** Such as GL_TESSELLATION_CONTROL_SHADER and GL_ANY_HIT_SHADER_EXT. */
function macroOf(stage: Stage): string {
  const words = stage.replace("tess", "tessellation").replace("-", "_").toUpperCase();
  return `GL_${words}_SHADER${isRayStage(stage) || stage === "task" || stage === "mesh" ? "_EXT" : ""}`;
}

/** Learns the language from the preprocessor, and answers its questions. */
export class GlslHooks implements PreprocessorHooks {
  language!: Language;
  version: Directive | undefined = undefined;

  /** Those that an `#extension` line has asked for so far, with their "GL_". */
  private readonly requested = new Set<string>();

  constructor(
    private readonly source: string,
    private readonly dialect: Dialect | undefined,
    private readonly stage: Stage | undefined,
    private readonly catalog: Catalog<ExtensionNames>,
  ) {}

  start(version: Directive | undefined): Rules {
    const language = languageOf(version, this.dialect);
    this.language = language;
    this.version = version;
    return {
      predefinedPrefixes: PREDEFINED_PREFIXES,
      replaceableMacro: PERFORMANCE,
      reservedPrefix: "GL_",

      undefinedInConditionIsError: language.isEs,
      lineNumbersNextLine: language.allows("330 100es"),
      allowsPasting: !language.isWebGl,
      directives: DIRECTIVES,
      constantKeywords: ["const"],
      farReachingWords: FAR_REACHING_WORDS,
    };
  }

  /** The catalog is open before parsing starts, if any line needs it. */
  notice({ name, operands: [extension, , behaviour] }: Directive): void {
    if (name !== "extension" || !behaviour || behaviour.text === "disable") return;
    const { language, catalog } = this;
    if (extension.text === "all" && !language.isWebGl) catalog.open();
    else if (isSupported(language, catalog, extension.text)) this.requested.add(extension.text);
  }

  get allowsReserved(): boolean {
    return this.requested.has(`GL_${INTRINSICS}`);
  }

  predefined(name: string): string | undefined {
    const { language } = this;
    const flag = (isSet: boolean): string | undefined => (isSet ? "1" : undefined);
    switch (name) {
      case "__VERSION__":
        return String(language.version);
      case "VULKAN":
        return language.dialect === "vulkan" ? "100" : undefined;
      case PERFORMANCE:
        return flag(language.dialect === "shadertoy");
      case "GL_ES":
        return flag(language.isEs);
      case "GL_FRAGMENT_PRECISION_HIGH":
        return flag(language.allows("130 100es"));
      case "GL_core_profile":
        return flag(language.allows("150"));
      case "GL_compatibility_profile":
        return flag(this.version?.operands[1]?.text === "compatibility");
      case "GL_ANGLE_multi_draw": {
        // A page has it only if it asks, and three.js takes the macro to mean that it is enabled.
        const isAsked =
          this.requested.has(name) || /#\s*extension\s+GL_ANGLE_multi_draw/.test(this.source);
        return flag(language.isWebGl && isAsked);
      }
      default: {
        const isOfStage = this.stage && !language.isWebGl && name === macroOf(this.stage);
        return flag(isOfStage || isSupported(language, this.catalog, name));
      }
    }
  }
}

const BEHAVIOURS = ["require", "enable", "warn", "disable"];

export function applyExtension(
  language: Language,
  catalog: Catalog<ExtensionNames>,
  { operands, position }: Directive,
  diagnostics: Diagnostics,
): void {
  const [name, colon, behaviour] = operands;
  if (operands.length !== 3 || name.kind !== Token.Identifier || colon.kind !== Token.Colon) {
    fail("syntax-error", "expected '#extension name : behaviour'", position);
  }
  if (!BEHAVIOURS.includes(behaviour.text)) {
    const message = "an extension's behaviour is require, enable, warn or disable";
    fail("syntax-error", message, behaviour.position);
  }
  const set = (extension: string): void =>
    language.setExtension(extension, behaviour.text !== "disable");

  if (name.text === "all") {
    if (behaviour.text === "require" || behaviour.text === "enable") {
      fail("syntax-error", "'all' can only be set to warn or disable", behaviour.position);
    }
    for (const [extension, availability] of extensionTable(catalog)) {
      if (language.allows(availability)) set(extension);
    }
  } else if (isSupported(language, catalog, name.text)) {
    const extension = name.text.slice(3);
    if (behaviour.text === "disable") set(extension);
    else impliedBy(catalog, extension).forEach(set);
  } else if (behaviour.text !== "disable") {
    catalog.open();
    const names = [...extensionTable(catalog).keys()].map((each) => `GL_${each}`);
    // Builds probe for an extension by looking for these words.
    const message = `extension not supported: ${name.text}`;
    const isKnown = names.includes(name.text);
    const elsewhere =
      language.isWebGl || catalog.rows
        ? undefined
        : 'this import has only what WebGPU can run, and "spirant" has more';
    const details = {
      hint: isKnown
        ? `${language.name} in the dialect "${language.dialect}" does not have it`
        : (elsewhere ?? didYouMean(name.text, names)),
    };
    const severity = behaviour.text === "require" ? "error" : "warning";
    diagnostics[severity]("unsupported-extension", message, name.position, details);
  }
}

/** A pragma's tokens without spaces, such as "STDGLinvariant(all)". */
export const pragmaText = ({ name, operands }: Directive): string =>
  name === "pragma" ? operands.map(({ text }) => text).join("") : "";

/** The names that glslc takes in `#pragma shader_stage`. */
const PRAGMA_STAGES = new Map<string, Stage>([
  ["vertex", "vertex"],
  ["fragment", "fragment"],
  ["compute", "compute"],
  ["geometry", "geometry"],
  ["tesscontrol", "tess-control"],
  ["tesseval", "tess-evaluation"],
  ["task", "task"],
  ["mesh", "mesh"],
  ["raygen", "ray-generation"],
  ["intersect", "intersection"],
  ["anyhit", "any-hit"],
  ["closest", "closest-hit"],
  ["miss", "miss"],
  ["callable", "callable"],
]);

export function stageOfPragma(directives: readonly Directive[]): Stage | undefined {
  const pragma = directives.find((each) => pragmaText(each).startsWith("shader_stage("));
  if (!pragma) return undefined;
  const stage = PRAGMA_STAGES.get(pragma.operands[2]?.text);
  if (stage) return stage;
  return fail("unknown-stage", "this is not the name of a stage", pragma.position, {
    hint: `the names are ${[...PRAGMA_STAGES.keys()].join(", ")}`,
  });
}
