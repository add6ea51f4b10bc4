// Runs a folder's compute kernels on lavapipe, as glslang and as Spirant compile them, and compares
// what they leave in memory: `npm run kernels -- --help`.
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { program } from "commander";
import { ShaderError } from "../../../src/api/index.js";
import { compareKernels } from "./compare.js";
import { Unsupported } from "./inputs.js";
import { Lavapipe } from "./lavapipe.js";
import { modulesOf } from "./modules.js";

program
  .argument("<folder>", "holds the kernels, which are its .comp files unless there is a list")
  .option(
    "--list <file>",
    "a line of JSON for each shader: path, and perhaps id, stage, target, defines, includeDirs",
  )
  .option("--only <pattern>", "the kernels whose names match", (text) => new RegExp(text), /^/)
  .option("--every <n>", "every nth of them", Number, 1)
  .option("--floor <n>", "fail unless this many write something and agree", Number, 0)
  .option("--verbose", "print a line for each kernel")
  .parse();
const [folder] = program.args;
const { list, only, every, floor, verbose } = program.opts();

function listedKernels() {
  const rows = list
    ? readFileSync(list, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : readdirSync(folder, { recursive: true })
        .filter((path) => path.endsWith(".comp"))
        .sort()
        .map((path) => ({ path }));
  return rows
    .filter(({ stage = "compute", id, path }) => stage === "compute" && only.test(id ?? path))
    .filter((_, i) => i % every === 0)
    .map(({ id, path, includeDirs = [], target, defines }) => ({
      name: id ?? path,
      path: resolve(folder, path),
      includeDirs: includeDirs.map((each) => resolve(folder, each)),
      target,
      defines,
    }));
}

const driver = new Lavapipe();
const [AGREES, DIFFERS] = ["write something and agree", "differ"];

function outcomeOf(kernel): [outcome: string, details?: string] {
  try {
    const verdict = compareKernels(driver, modulesOf(kernel));
    if (!verdict) return ["crash or hang the driver, as glslang compiles them"];
    const { written, distinct, differences, doubts } = verdict;
    const details = [...differences, ...doubts].map((text) => `\n  ${text}`).join("");
    if (details)
      return [differences.length > 0 ? DIFFERS : "differ only where they seem undefined", details];
    return written > 0 ? [AGREES, `${written} numbers, ${distinct} distinct`] : ["write nothing"];
  } catch (error) {
    if (error instanceof Unsupported) return [`need ${error.message}`];
    if (error instanceof ShaderError)
      return ["are refused by Spirant", error.diagnostics[0].message];
    throw error;
  }
}

const counts = new Map<string, number>();
for (const kernel of listedKernels()) {
  const [outcome, details = ""] = outcomeOf(kernel);
  counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  if (verbose || outcome === DIFFERS) console.log(`${kernel.name}: [${outcome}] ${details}`);
}
for (const [outcome, count] of counts) console.log(`${String(count).padStart(5)} ${outcome}`);
if (counts.has(DIFFERS) || (counts.get(AGREES) ?? 0) < floor) process.exitCode = 1;
