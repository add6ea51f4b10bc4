// OpenGL and OpenGL ES on Mesa, through the small program beside this file.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STAGES = {
  vertex: 0x8b31,
  fragment: 0x8b30,
  geometry: 0x8dd9,
  "tess-control": 0x8e88,
  "tess-evaluation": 0x8e87,
  compute: 0x91b9,
};
const [UNIFORM_BUFFER, STORAGE_BUFFER] = [0x8a11, 0x90d2];
const [TRIANGLES, PATCHES] = [4, 14];

/** One program, what is bound to it, and one dispatch or one triangle. */
export interface Job {
  shaders: Partial<Record<keyof typeof STAGES, string>>;
  /** Compiles the shaders and no more. */
  onlyCompiles?: boolean;
  /** The setter is the middle of the name of a `glUniform` function, such as "4f". */
  uniforms?: [name: string, setter: string, values: number[]][];
  /** A block with a name is bound by that. */
  blocks?: { name?: string; unit: number; words: number[] }[];
  /** The one texel of each, by unit. */
  textures?: Record<number, number[]>;
  storage?: { unit: number; words: number[] };
  firstInstance?: number;
}

let executable: string | undefined;

function build() {
  const folder = mkdtempSync(join(tmpdir(), "mesa-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const source = fileURLToPath(new URL("mesa.cpp", import.meta.url));
  execFileSync("c++", ["-std=c++17", "-o", join(folder, "run"), source, "-lEGL", "-lGLESv2"]);
  return join(folder, "run");
}

const counted = (numbers: number[]) => `${numbers.length} ${numbers.join(" ")}`;

function commandsOf(job: Job) {
  const { shaders, uniforms = [], blocks = [], textures = {}, storage, firstInstance = 0 } = job;
  const compiling = Object.entries(shaders).map(
    ([stage, code]) => `shader ${STAGES[stage]} ${Buffer.byteLength(code)}\n${code}`,
  );
  const running = [
    "link",
    ...uniforms.map(([name, setter, values]) => `uniform ${name} ${setter} ${counted(values)}`),
    ...blocks.map(({ unit, words }) => `buffer ${UNIFORM_BUFFER} ${unit} ${counted(words)}`),
    ...blocks.flatMap(({ name, unit }) => (name ? `block ${name} ${unit}` : [])),
    ...Object.entries(textures).map(([unit, texel]) => `texture ${unit} ${counted(texel)}`),
    storage
      ? `buffer ${STORAGE_BUFFER} ${storage.unit} ${counted(storage.words)} dispatch`
      : `draw ${shaders["tess-evaluation"] ? PATCHES : TRIANGLES} ${firstInstance}`,
  ];
  return ["program", ...compiling, ...(job.onlyCompiles ? [] : running), "end\n"].join("\n");
}

/** Gives each job's storage buffer or pixel, or Mesa's complaint. */
export function runOnMesa(isEs: boolean, jobs: Job[]): (number[] | string)[] {
  const output = execFileSync((executable ??= build()), [isEs ? "es" : "desktop"], {
    input: jobs.map(commandsOf).join(""),
    encoding: "utf8",
    // The software renderer says 4.5, and has all that 4.60 adds to the language.
    env: {
      ...process.env,
      LIBGL_ALWAYS_SOFTWARE: "1",
      MESA_GLSL_VERSION_OVERRIDE: "460",
      MESA_SHADER_CACHE_DISABLE: "true",
    },
  });
  return output
    .split("\n")
    .slice(0, -1)
    .map((line) => (line.startsWith("error") ? line : line.split(" ").filter(Boolean).map(Number)));
}
