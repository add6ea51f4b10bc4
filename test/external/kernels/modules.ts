// Compiles a kernel with glslang, and with Spirant plain and optimized.
import { readFileSync } from "node:fs";
import { assemble, compile, disassemble } from "../../../src/api/index.js";
import { includeResolver, searchingIncluders } from "../../../src/cli/includes.js";
import { Reads } from "../../../src/cli/reads.js";
import { Workspace } from "../../support/command.js";
import { referenceTool } from "../../support/references.js";
import type { Modules } from "./compare.js";
import { Unsupported } from "./inputs.js";

export interface Kernel {
  readonly path: string;
  readonly target?: string;
  readonly defines?: Record<string, string>;
  readonly includeDirs?: readonly string[];
}

const workspace = new Workspace();

function made(tool: string, args: string[]) {
  const { status } = workspace.run(referenceTool(tool), [...args, "-o", `${tool}.spv`]);
  if (status !== 0) throw new Unsupported(`what ${tool} refuses`);
  return workspace.words(`${tool}.spv`);
}

/** An access past the end of one shared array lands in the next, so their order must not matter. */
function withSharedReversed(words: Uint32Array) {
  const SHARED = /^.* OpVariable \S+ Workgroup\b.*\n/gm;
  const text = disassemble(words, { rawIds: true });
  const reversed = (text.match(SHARED) ?? []).reverse().join("");
  return assemble(
    text.replace(SHARED, "").replace(/^.* OpFunction /m, (first) => reversed + first),
  );
}

/** `path` and `includeDirs` are absolute. Throws a ShaderError if Spirant refuses the kernel. */
export function modulesOf({
  path,
  target = "vulkan1.2",
  defines = {},
  includeDirs = [],
}: Kernel): Modules {
  const reference = made("glslang", [
    ...["--target-env", target, "-S", "comp", path],
    "-P#extension GL_GOOGLE_include_directive : enable\n",
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ...includeDirs.map((folder) => `-I${folder}`),
  ]);
  const twin = withSharedReversed(
    made("spirv-opt", ["-O", "--skip-validation", "--strip-debug", "glslang.spv"]),
  );
  const compiled = (optimize: boolean) => {
    const include = includeResolver(searchingIncluders(includeDirs), new Reads(), [path]);
    const options = { stage: "compute", fileName: path, target, defines, include, optimize };
    return compile(readFileSync(path, "utf8"), { from: "glsl", to: "spirv", ...options }).code;
  };
  return { reference, twin, ours: { plain: compiled(false), optimized: compiled(true) } };
}
