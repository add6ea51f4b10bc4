// Suits V8 to a process that lives for less than a second. This file is loaded before the cache is.
import { createRequire } from "node:module";
import type * as V8 from "node:v8";

/**
 * Node 20 optimizes a function once it has run 66 KB of bytecode. On a large shader, half of the
 * processor's time then goes to code that is ready only as the process ends, and a parallel build
 * has no core to spare for that. Later versions have a quicker compiler for it, and other flags.
 */
export function optimizeLater(): void {
  const { v8, bun, deno } = process.versions;
  if (!v8.startsWith("11.") || bun || deno) return;
  const load = createRequire(__filename);
  // Once a flag has changed, Node must compile its own modules anew. The cache needs this one.
  load("node:zlib");
  (load("node:v8") as typeof V8).setFlagsFromString("--interrupt-budget=1000000");
}
