import { writeGlsl } from "../../back/glsl/index.js";
import { openGlProfile, type Profile, VULKAN_GLSL } from "../../back/glsl/profile.js";
import { zeroTexelsOutside } from "../../lower/guarantees/texels.js";
import { zeroVariables } from "../../lower/guarantees/zeroing.js";
import { Op, SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Options } from "../compile-options.js";
import type { BackEnd } from "../pipeline.js";

function profileOf({ to, glslVersion, esslVersion = "300" }: Options): Profile {
  if (to === "essl") return openGlProfile(true, Number(esslVersion));
  return glslVersion ? openGlProfile(false, Number(glslVersion)) : VULKAN_GLSL;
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
    Object.assign(
      {
        programBindings,
        spirvNames,
        extras,
        countsFirstInstance: !isFromOpenGl && options.from !== "hlsl",
        isOriginUpperLeft:
          profile !== VULKAN_GLSL && conventions.countsFromLastRow && !options.keepConventions,
      },
      options,
    ),
    diagnostics,
  );
};
