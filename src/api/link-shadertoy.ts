// Makes a whole program from one of Shadertoy's tabs.
import { collecting, Diagnostics, fail } from "../base/diagnostics.js";
import { lazy } from "../base/lazy.js";
import { ShaderError } from "../base/shader-error.js";
import { optionRules, type Options, type OutputLanguage } from "./compile-options.js";
import { type LinkResult, linkWith } from "./link.js";
import { checkOptions, isRecord, oneOf, type OptionRules, textOf } from "./options.js";
import type { FrontEnd, Toolchain } from "./pipeline.js";
import {
  formsOf,
  preludeOf,
  SAMPLER_TYPES,
  type ShadertoyChannel,
  type ShadertoyPass,
} from "./shadertoy-passes.js";

export interface ShadertoyTab {
  /** Default: "image". */
  pass?: ShadertoyPass;
  /** The types of `iChannel0` to `iChannel3`. Default: "2d", unless the source declares one. */
  channels?: readonly (ShadertoyChannel | null | undefined)[];
  /** The Common tab, which comes before the source. */
  common?: string | { source: string; fileName: string };
}

/** `to` is "wgsl" by default, and `keepConventions` is "canvas" for an image and else "texture". */
export interface ShadertoyOptions<To extends OutputLanguage = "wgsl">
  extends ShadertoyTab, Omit<Options, "from" | "to" | "stage" | "entryPoint" | "dialect"> {
  to?: To;
}

export type ShadertoyProgram<To extends OutputLanguage = "wgsl"> = LinkResult<
  { vertex: string; fragment: string },
  To
>;

/** The file name of the code that is supplied. */
const SUPPLIED = "<shadertoy>";
const CHANNEL_COUNT = 4;

export const tabRules = lazy((): OptionRules<ShadertoyTab> => {
  const channel = oneOf([...Object.keys(SAMPLER_TYPES), null]);
  return {
    pass: oneOf(["image", "buffer", "cubemap", "sound"]),
    channels: {
      expected: `an array of up to four, each ${channel.expected}`,
      accepts: (value) =>
        Array.isArray(value) &&
        value.length <= CHANNEL_COUNT &&
        value.every((each) => channel.accepts(each ?? null)),
    },
    common: {
      expected: "a string or { source, fileName }",
      accepts: (value) =>
        (isRecord(value) ? [value.source, value.fileName] : [value]).every(
          (text) => typeof text === "string",
        ),
    },
  };
});

/** Whether the supplied `main` calls a function that the tab lacks. */
const lacksFunction = (error: unknown): boolean =>
  error instanceof ShaderError &&
  error.diagnostics.some(({ code, file }) => code === "undefined-function" && file === SUPPLIED);

export function linkShadertoyWith<To extends OutputLanguage>(
  toolchain: Toolchain,
  source: string,
  options: ShadertoyOptions<To>,
): ShadertoyProgram<To> {
  checkOptions(options, { ...tabRules(), ...optionRules() });
  const { pass = "image", channels = [], common = "", to = "wgsl" as To, ...others } = options;
  const { fileName = `${pass}.glsl`, keepConventions = pass === "image" ? "canvas" : "texture" } =
    others;
  const commonFile =
    typeof common === "string" ? { source: common, fileName: "common.glsl" } : common;
  // Most shaders have no assertion, and their output is plainer without the means for one.
  const hasAssertions = (commonFile.source + textOf(source, "GLSL")).includes("st_assert");
  const forms = formsOf(pass, hasAssertions);
  const readGlsl = toolchain.frontEnds.glsl as FrontEnd;

  for (const form of forms) {
    const preludes = [{ source: preludeOf(form, channels), fileName: SUPPLIED }, commonFile];
    const glsl: FrontEnd = ([vertex, fragment], diagnostics) =>
      readGlsl(
        [
          { ...vertex, options: { ...vertex.options, dialect: "webgl", defines: undefined } },
          { ...fragment, preludes },
        ],
        diagnostics,
      );
    try {
      const program = linkWith(
        { ...toolchain, frontEnds: { glsl } },
        { vertex: { source: form.vertex, fileName: SUPPLIED }, fragment: { source, fileName } },
        { ...others, from: "glsl", to, dialect: "shadertoy", keepConventions },
      );
      // They are the Common tab's, which `link` cannot tell.
      program.vertex.warnings = [];
      return program;
    } catch (error) {
      if (!lacksFunction(error)) throw error;
    }
  }
  const diagnostics = new Diagnostics();
  return collecting(diagnostics, () => {
    const position = diagnostics.sources.addText(fileName, source).base;
    return fail("missing-entry-point", `there is no '${forms[0].signature}'`, position, {
      hint: `the option "pass" is "${pass}"`,
    });
  });
}
