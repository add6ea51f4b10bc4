// Times Spirant beside native glslang on the shaders in examples/. Run it on a quiet machine.
//
// Warm: one compile in a process that has done many. For glslang that is what one more file adds
// to a run of `glslc -c`, so its start-up and its built-in tables are not counted.
// Cold: the wall time of a command that compiles one shader. Batch: a command that compiles many.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { cpus, homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile } from "spirant";

const SHADERS = [
  "lit.frag",
  "skinned.vert",
  "raymarch.frag",
  "particles.comp",
  "blur.comp",
  "shadows.rgen",
];
const TARGET = "vulkan1.2";
const COPIES = 200;
const ROUNDS = 9;

const root = fileURLToPath(new URL("..", import.meta.url));
const references = process.env.SHADER_REFERENCES ?? join(homedir(), ".cache/shader-references");
// Node reads the certificates that this variable names at every start.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const folder = fs.mkdtempSync(join(tmpdir(), "spirant-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
fs.cpSync(join(root, "examples"), folder, { recursive: true });

const run = (program, args) => execFileSync(program, args, { cwd: folder, env, stdio: "pipe" });
const spirant = (...args) => run(process.execPath, [join(root, "dist/cli.cjs"), ...args]);

function reference(name, ...args) {
  const installed = join(references, "env/bin", name);
  return run(fs.existsSync(installed) ? installed : name, args);
}

/** In milliseconds. Other work on the machine only ever adds time, so the least is the best. */
function fastest(work) {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return Math.min(...times);
}

function copiesOf(name) {
  const names = Array.from({ length: COPIES }, (_, i) => `copy${i}.${name}`);
  for (const copy of names) fs.copyFileSync(join(folder, name), join(folder, copy));
  return names;
}

function include(name, from) {
  const fileName = join(dirname(from), name);
  return { fileName, source: fs.readFileSync(fileName, "utf8") };
}

function compileCopies(name) {
  const fileName = join(folder, name);
  const options = { from: "glsl", to: "spirv", target: TARGET, fileName, include };
  for (let i = 0; i < COPIES; i++) compile(fs.readFileSync(fileName, "utf8"), options);
}

const glslc = (names) => reference("glslc", "-c", `--target-env=${TARGET}`, ...names);
const glslang = (name) => reference("glslang", "-V", "--target-env", TARGET, name, "-o", "out.spv");

function warm(name) {
  const copies = copiesOf(name);
  const extra = fastest(() => glslc([name, ...copies])) - fastest(() => glslc([name]));
  return [fastest(() => compileCopies(name)) / COPIES, extra / COPIES];
}

const cold = (name) => [
  fastest(() => spirant("compile", name, "--target", TARGET, "-o", "out.spv")),
  fastest(() => glslang(name)),
];

function batch() {
  const names = SHADERS.flatMap(copiesOf);
  return [
    fastest(() => spirant("compile", ...names, "--target", TARGET, "--out-dir", "out")),
    fastest(() => glslc(names)),
  ];
}

const row = (label, ...cells) =>
  console.log(label.padEnd(24) + cells.map((cell) => cell.padStart(12)).join(""));

const print = (label, [ours, theirs]) =>
  row(label, ours.toFixed(2), theirs.toFixed(2), `${(theirs / ours).toFixed(1)}x`);

let glslangVersion;
try {
  glslangVersion = String(reference("glslang", "-dumpfullversion")).trim();
  reference("glslc", "--version");
} catch {
  console.error("The benchmark needs glslang and glslc, on the PATH or in $SHADER_REFERENCES.");
  process.exit(1);
}
console.log(`Node ${process.version}, glslang ${glslangVersion}, ${cpus()[0].model}\n`);
row("Milliseconds", "Spirant", "glslang", "Speed-up");
for (let round = 0; round < ROUNDS; round++) SHADERS.forEach(compileCopies);
for (const name of SHADERS) print(`warm ${name}`, warm(name));
for (const name of SHADERS) print(`cold ${name}`, cold(name));
print(`batch of ${SHADERS.length * COPIES}`, batch());
