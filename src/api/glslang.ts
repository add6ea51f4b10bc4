// The entry point `spirant/glslang`: the interface of the `@webgpu/glslang` package.
import { ShaderError } from "../base/shader-error.js";
import { compile } from "./glsl-to-spirv.js";

export type ShaderStage = "vertex" | "fragment" | "compute";
export type SpirvVersion = "1.0" | "1.1" | "1.2" | "1.3" | "1.4" | "1.5";

export interface ResultZeroCopy {
  readonly data: Uint32Array;
  /** There is nothing to free: `data` is ordinary memory. */
  free(): void;
}

export interface Glslang {
  compileGLSL(
    glsl: string,
    stage: ShaderStage,
    debug: boolean,
    spirvVersion?: SpirvVersion,
  ): Uint32Array;
  compileGLSLZeroCopy(
    glsl: string,
    stage: ShaderStage,
    debug: boolean,
    spirvVersion?: SpirvVersion,
  ): ResultZeroCopy;
}

// The messages start with the original's, which callers may test for.
const compileGLSL: Glslang["compileGLSL"] = (glsl, stage, debug, spirvVersion) => {
  if (stage !== "vertex" && stage !== "fragment" && stage !== "compute") {
    throw new Error("shader_stage must be 'vertex', 'fragment', or 'compute'.");
  }
  const version = spirvVersion || "1.0";
  if (!/^1\.[0-5]$/.test(version)) throw new Error("spirv_version must be '1.0' ~ '1.5'.");
  try {
    const settings = { stage, target: `spv${version}`, debug: Boolean(debug) } as const;
    return compile(glsl, { from: "glsl", to: "spirv", dialect: "vulkan", ...settings }).code;
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    throw new Error(`GLSL compilation failed\n${error.message}`, { cause: error });
  }
};

/** The original's web build is awaited and its Node build is used at once. This allows both. */
export default function glslang(): Promise<Glslang> & Glslang {
  const compiler: Glslang = {
    compileGLSL,
    compileGLSLZeroCopy: (...request) => ({ data: compileGLSL(...request), free() {} }),
  };
  return Object.assign(Promise.resolve(compiler), compiler);
}
