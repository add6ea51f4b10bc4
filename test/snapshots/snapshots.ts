// What each target makes of the shaders beside this file, so that a change of output shows in review.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile, disassemble, formatDiagnostic, ShaderError } from "../../src/api/index.js";
import { inputLanguageOf } from "../../src/cli/languages.js";
import { valid } from "../support/spirv.js";

const SHADERS = fileURLToPath(new URL("shaders", import.meta.url));
export const EXPECTED = fileURLToPath(new URL("expected", import.meta.url));

const TARGETS = [
  { to: "spirv", suffix: "spvasm", show: (code) => disassemble(valid(code), { indent: false }) },
  { to: "wgsl", suffix: "wgsl" },
  { to: "glsl", suffix: "glsl" },
  { to: "essl", suffix: "essl" },
  { to: "essl", version: { esslVersion: "100" }, suffix: "100.essl" },
  { to: "glsl", version: { glslVersion: "430" }, suffix: "430.glsl" },
  { to: "msl", suffix: "metal" },
  { to: "hlsl", suffix: "hlsl" },
];

const LEVELS = [
  { level: "plain", optimize: false },
  { level: "optimized", optimize: true },
];

/** A refusal is output too, and so is a warning. */
function outputOf(
  fileName: string,
  { to, version = {}, show = (code) => code },
  optimize: boolean,
): string {
  const source = readFileSync(join(SHADERS, fileName), "utf8");
  const messages = (diagnostics) => diagnostics.map((one) => `${formatDiagnostic(one)}\n`).join("");
  try {
    const options = { from: inputLanguageOf(fileName), to, ...version, fileName, optimize };
    const { code, warnings } = compile(source, options);
    return messages(warnings) + show(code);
  } catch (error) {
    if (error instanceof ShaderError) return messages(error.diagnostics);
    throw error;
  }
}

/** Each has its path under `EXPECTED`, and makes its text when asked. */
export const snapshots = readdirSync(SHADERS).flatMap((fileName) =>
  TARGETS.flatMap((target) =>
    LEVELS.map(({ level, optimize }) => ({
      path: `${fileName}/${level}.${target.suffix}`,
      make: () => outputOf(fileName, target, optimize),
    })),
  ),
);
