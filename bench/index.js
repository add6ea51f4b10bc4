// Races Spirant against glslc on the GLSL shaders under a folder. Run it on a quiet machine.
//
//   npm run bench -- [FOLDER] [-I FOLDER]... [-D NAME[=VALUE]]...
//
// A shader is a file with a stage's suffix, such as .frag. Only those that both compilers take count.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { cpus, homedir, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { compile, createCache } from "spirant";

const SHADER = /\.(vert|frag|comp|geom|tesc|tese|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)$/;
const TARGET = "vulkan1.2";
const ROUNDS = 3;
/** V8 is warm after about this many milliseconds. */
const WARM_UP = 5000;
/** Fewer would be lost in the noise of starting glslc. */
const MIN_WARM_COMPILES = 500;
/** Starting a command for each of more shaders would only take longer. */
const MAX_COMMANDS = 20;

const root = fileURLToPath(new URL("..", import.meta.url));
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    include: { type: "string", short: "I", multiple: true, default: [] },
    define: { type: "string", short: "D", multiple: true, default: [] },
  },
});
// npm runs a script in the package's folder, and says where the user was.
const asGiven = (path) => resolve(process.env.INIT_CWD ?? ".", path);
const folder = positionals[0] ? asGiven(positionals[0]) : join(root, "examples");
const includeFolders = flags.include.map(asGiven);
const definitions = flags.define.map((text) => (text.includes("=") ? text : `${text}=1`));

const scratch = fs.mkdtempSync(join(tmpdir(), "spirant-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

const references = process.env.SHADER_REFERENCES ?? join(homedir(), ".cache/shader-references");
const installed = join(references, "env/bin/glslc");
const GLSLC = [fs.existsSync(installed) ? installed : "glslc"];
const SPIRANT = [process.execPath, join(root, "dist/cli.cjs"), "glslc"];
// Node reads the certificates that this variable names at every start.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

/** Both take the same command line. */
function succeeds([program, ...first], paths) {
  const args = [
    ...first,
    ...["-c", "-w", `--target-env=${TARGET}`],
    ...includeFolders.map((each) => `-I${each}`),
    ...definitions.map((each) => `-D${each}`),
    ...paths,
  ];
  return spawnSync(program, args, { cwd: scratch, env, stdio: "ignore" }).status === 0;
}

function include(name, from) {
  const fileName = [dirname(from), ...includeFolders]
    .map((each) => join(each, name))
    .find(fs.existsSync);
  return fileName && { fileName, source: fs.readFileSync(fileName, "utf8") };
}

const defines = Object.fromEntries(definitions.map((each) => each.split(/=(.*)/s, 2)));

function compileAll(paths) {
  const options = {
    from: "glsl",
    to: "spirv",
    dialect: "vulkan",
    target: TARGET,
    include,
    defines,
  };
  const cache = createCache();
  for (const fileName of paths)
    compile(fs.readFileSync(fileName, "utf8"), { ...options, fileName, cache });
}

/** In milliseconds. Other work on the machine only ever adds time, so the least is the best. */
function fastest(work, duration = 0) {
  let least = Infinity;
  const end = performance.now() + duration;
  for (let round = 0; round < ROUNDS || performance.now() < end; round++) {
    const start = performance.now();
    work();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

function giveUp(message) {
  console.error(message);
  process.exit(1);
}

/** Halves the list until it has found those that fail. */
function takenBy(compiler, paths) {
  if (paths.length === 0 || succeeds(compiler, paths)) return paths;
  if (paths.length === 1) return [];
  const half = paths.length >> 1;
  return [...takenBy(compiler, paths.slice(0, half)), ...takenBy(compiler, paths.slice(half))];
}

const row = (label, ...cells) =>
  console.log(label.padEnd(40) + cells.map((cell) => cell.padStart(10)).join(""));

const print = (label, ours, theirs) =>
  row(label, ours.toFixed(1), theirs.toFixed(1), `${(theirs / ours).toFixed(2)}x`);

if (spawnSync(GLSLC[0], ["--version"]).status !== 0)
  giveUp("The benchmark needs glslc, on the PATH or in $SHADER_REFERENCES.");
const found = fs
  .readdirSync(folder, { recursive: true })
  .filter((name) => SHADER.test(name))
  .map((name) => join(folder, name));
// Each output is named after its source alone, so two of one name cannot be in one command.
const distinct = [...new Map(found.map((path) => [basename(path), path])).values()];
const shaders = takenBy(SPIRANT, takenBy(GLSLC, distinct));
if (shaders.length === 0)
  giveUp(`Both compilers take none of the ${found.length} shaders in ${folder}.`);

console.log(`Node ${process.version}, ${cpus()[0].model}`);
console.log(`${shaders.length} of the ${found.length} shaders in ${folder}\n`);
row("Milliseconds", "Spirant", "glslc", "Speed-up");

const step = Math.ceil(shaders.length / MAX_COMMANDS);
const sample = shaders.filter((_, i) => i % step === 0);
const oneByOne = (compiler) =>
  fastest(() => sample.forEach((path) => succeeds(compiler, [path]))) / sample.length;
print("A command for each shader, on average", oneByOne(SPIRANT), oneByOne(GLSLC));

const batch = fastest(() => succeeds(GLSLC, shaders));
print(
  "One command for all",
  fastest(() => succeeds(SPIRANT, shaders)),
  batch,
);

// glslc is warm after its first pass, so its time is what further passes add to one command.
const passes = Math.ceil(MIN_WARM_COMPILES / shaders.length);
const repeated = Array.from({ length: passes + 1 }, () => shaders).flat();
const warm = (fastest(() => succeeds(GLSLC, repeated)) - batch) / passes;
print(
  "All, in a warm process",
  fastest(() => compileAll(shaders), WARM_UP),
  warm,
);
