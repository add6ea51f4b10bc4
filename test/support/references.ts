// The reference tools that external tests run: conda-forge's glslang, SPIRV-Tools and lavapipe.
import { homedir } from "node:os";
import { join } from "node:path";

const FOLDER = process.env.SHADER_REFERENCES ?? join(homedir(), ".cache/shader-references");

/** A path in the environment that holds the tools, such as `bin/spirv-val`. */
export const referencePath = (path: string) => join(FOLDER, "env", path);

export const referenceTool = (name: string) => referencePath(`bin/${name}`);

/** Bun, Deno or a recent Node, from conda-forge. */
export const runtime = (name: string) => join(FOLDER, "runtimes/bin", name);
