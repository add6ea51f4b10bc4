// Times HLSL and MSL output beside SPIRV-Cross's library, on the modules that both translate.
//   node bench/cross.js FOLDER
// The folder holds .spv files. It takes a hundred or so for Node to get warm.
// It needs a C compiler and Debian's libspirv-cross-c-shared-dev.
//
// All times are processor time, which for Node includes its compiler's and its collector's threads.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile, ShaderError } from "spirant";

const ROUNDS = Number(process.env.ROUNDS ?? 7);

const folder = process.argv[2];
if (!folder) throw new Error("Give a folder of SPIR-V modules.");
const root = fileURLToPath(new URL("..", import.meta.url));
const scratch = fs.mkdtempSync(join(tmpdir(), "spirant-bench-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

const peer = join(scratch, "spirv-cross");
execFileSync("cc", [
  "-O2",
  join(root, "bench/spirv-cross.c"),
  "-lspirv-cross-c-shared",
  "-o",
  peer,
]);
const paths = fs
  .readdirSync(folder)
  .filter((name) => name.endsWith(".spv"))
  .map((name) => join(folder, name));

/** For each round, the time of each module. */
const peerTimes = (to, files, rounds) =>
  execFileSync(peer, [to, String(rounds), ...files], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" ").map(Number));

function translates(bytes, to) {
  try {
    return compile(bytes, { from: "spirv", to, approximate: true }).code.length > 0;
  } catch (error) {
    if (error instanceof ShaderError) return false;
    throw error;
  }
}

function processorTime(work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

const rows = ["hlsl", "msl"].map((to) => {
  // It aborts on some modules, so each gets a process here.
  const offered = paths.filter((path) => parseFloat(spawnSync(peer, [to, "1", path]).stdout) >= 0);
  let files;
  const first = processorTime(
    () => (files = offered.filter((path) => translates(fs.readFileSync(path), to))),
  );
  const modules = files.map((path) => fs.readFileSync(path));
  const rounds = Array.from({ length: ROUNDS }, () =>
    processorTime(() => modules.forEach((bytes) => translates(bytes, to))),
  );
  const warm = Math.min(...rounds);
  const theirs = Math.min(...peerTimes(to, files, 3).map(sum));
  return {
    to,
    modules: `${files.length} of ${paths.length}`,
    "SPIRV-Cross, ms": Math.round(theirs),
    "Spirant's first pass, ms": Math.round(first),
    "Spirant warm, ms": Math.round(warm),
    "times as fast, warm": Number((theirs / warm).toFixed(2)),
  };
});

console.log(`${cpus()[0].model}, Node ${process.version}`);
console.table(rows);
