// glslang's -R: Vulkan's GLSL, with OpenGL's loose uniforms and its names for the indices.
import type { CompileOptions } from "../../api/compile-options.js";
import { compile, type Diagnostic, ShaderError } from "../../api/index.js";
import type { BindingPlace } from "../../lower/program/place-bindings.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { rename } from "./words.js";

export interface LooseBlock {
  readonly name: string;
  readonly place?: BindingPlace;
}

const OUR_BLOCK_NAME = "Uniforms";

const VULKAN_MACROS = {
  VULKAN: 100,
  gl_VertexIndex: "gl_VertexID",
  gl_InstanceIndex: "gl_InstanceID",
};

const wantsOpenGl = ({ message, hint }: Diagnostic): boolean =>
  `${message} ${hint}`.includes('dialect "opengl"');

/** A shader that needs nothing relaxed is compiled as it would be without the flag. */
export function compileRelaxed(
  source: string,
  options: CompileOptions<"spirv">,
  { name, place }: LooseBlock,
): { code: Uint32Array; warnings: Diagnostic[] } {
  try {
    return compile(source, options);
  } catch (error) {
    if (!(error instanceof ShaderError) || !error.diagnostics.some(wantsOpenGl)) throw error;
  }
  const { approximate = [], defines } = options;
  const { code, warnings } = compile(source, {
    ...options,
    dialect: "opengl",
    defines: { ...VULKAN_MACROS, ...defines },
    bindings: place && { [OUR_BLOCK_NAME]: place },
    // The shader is Vulkan's, so its flat varyings are meant to come from the first vertex.
    approximate: approximate === true || [...(approximate || []), "flat-vertex"],
  });
  return {
    code: rename(code, Op.Name, name, OUR_BLOCK_NAME),
    warnings: warnings.filter(({ message }) => !message.endsWith('"flat-vertex")')),
  };
}
