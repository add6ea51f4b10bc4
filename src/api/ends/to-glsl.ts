import { writeGlsl } from "../../back/glsl/index.js";
import { openGlProfile, type Profile, VULKAN_GLSL } from "../../back/glsl/profile.js";
import { zeroTexelsOutside } from "../../lower/guarantees/texels.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Options } from "../compile-options.js";
import type { BackEnd } from "../pipeline.js";

const LAST_ES_VERSION = 320;

function profileOf({ to, glslVersion }: Options): Profile {
  const isEs = to === "essl";
  if (!isEs && !glslVersion) return VULKAN_GLSL;
  const version = Number(glslVersion ?? 300);
  if (isEs !== version <= LAST_ES_VERSION)
    throw new TypeError(
      `option "glslVersion" can be "${version}" only where "to" is "${isEs ? "glsl" : "essl"}"`,
    );
  return openGlProfile(isEs, version);
}

export const toGlsl: BackEnd = (parsed, options, diagnostics, extras) => {
  const { module, language, conventions, programBindings, spirvNames } = parsed;
  const profile = profileOf(options);
  const isFromOpenGl = !conventions.depthStartsAtZero;
  // Later versions run outside a browser, which is what keeps WebGL's promises.
  const isFromWebGl =
    isFromOpenGl && language === SourceLanguage.ESSL && parsed.languageVersion <= 300;
  if (isFromWebGl && profile.isEs && profile.version > 300) {
    zeroVariables(module);
    if (options.clampAccesses !== false) zeroTexelsOutside(module, Op.ImageFetch);
  }
  return writeGlsl(
    module,
    profile,
    {
      ...options,
      programBindings,
      spirvNames,
      extras,
      countsFirstInstance: !isFromOpenGl && options.from !== "hlsl",
      isOriginUpperLeft:
        profile !== VULKAN_GLSL && conventions.countsFromLastRow && !options.keepConventions,
    },
    diagnostics,
  );
};
