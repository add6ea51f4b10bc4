// Runs Metal kernels on the processor. clang compiles them against the header beside this file, and
// traps on whatever C++ leaves undefined.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const FLAGS = ["-std=c++20", "-w", "-fsanitize=undefined", "-fsanitize-trap=all", "-I", HERE];

/** As the header has it. */
const SIMD_GROUP = { thread_index_in_simdgroup: "5", threads_per_simdgroup: "8" };

export interface Kernel {
  code: string;
  /** The words of each buffer, by index. */
  buffers: number[][];
}

function clang() {
  const found = ["clang++", "clang++-19"].find((name) => !spawnSync(name, ["--version"]).error);
  if (!found) throw new Error("clang is missing; run scripts/install-references.sh");
  return found;
}

/** A kernel in a namespace of its own, with a `run` that calls it once and prints its buffers. */
function wrapped({ code, buffers }: Kernel, index: number) {
  const [, name, list] = /kernel void (\w+)\(([^{]*)\)\s*\{/.exec(code);
  const args = [...list.matchAll(/\[\[(\w+)(?:\((\d+)\))?\]\]/g)].map(([, attribute, slot]) =>
    attribute === "buffer"
      ? `Memory{${slot === "30" ? "sizes" : `words${slot}`}}`
      : (SIMD_GROUP[attribute] ?? "{}"),
  );
  const arrays = buffers.map(
    (words, i) => `alignas(16) int words${i}[] = {${Int32Array.from(words)}};`,
  );
  const prints = buffers.map(
    (_, i) => `for (int word : words${i}) printf("%d ", word); printf(";");`,
  );
  // In Metal a literal with a point is a float, and in C++ a double.
  const body = code
    .replace(/^#include.*/, "")
    .replace(/\b\d+(\.\d+(e-?\d+)?|e-?\d+)\b(?!\.)/g, "$&f");
  return `namespace kernel${index} {
${body}
void run() {
  ${arrays.join("\n")}
  uint sizes[] = {${buffers.map((words) => 4 * words.length)}};
  ${name}(${args.join(", ")});
  ${prints.join("\n")}
  printf("\\n");
}
}`;
}

/** Gives the buffers that each kernel leaves, or undefined for one that trapped. */
export function runKernels(kernels: Kernel[]): (number[][] | undefined)[] {
  const program = `#include <metal_stdlib>
extern "C" int printf(const char*, ...);
extern "C" int atoi(const char*);
struct Memory {
  void* start;
  template <class T> operator T*() const { return (T*)start; }
  template <class T> requires (!__is_pointer(T)) operator T&() const { return *(T*)start; }
};
${kernels.map(wrapped).join("\n")}
void (*runs[])() = {${kernels.map((_, i) => `kernel${i}::run`)}};
int main(int, char** args) { runs[atoi(args[1])](); }`;
  const folder = mkdtempSync(join(tmpdir(), "metal-"));
  const executable = join(folder, "kernels");
  try {
    execFileSync(clang(), [...FLAGS, "-o", executable, "-x", "c++", "-"], { input: program });
    return kernels.map((_, i) => {
      const { status, stdout } = spawnSync(executable, [`${i}`], {
        encoding: "utf8",
        timeout: 10_000,
      });
      const buffers = stdout.split(";").slice(0, -1);
      return status === 0 ? buffers.map((words) => words.trim().split(" ").map(Number)) : undefined;
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
