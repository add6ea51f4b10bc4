// Suits V8 to a process that lives for seconds at most. This file is loaded before the cache is.
import { createRequire } from "node:module";
import type * as V8 from "node:v8";

/**
 * Node 20 optimizes a function once it has run 66 KB of bytecode, and inlines all it can. More than
 * half of the processor's time then goes to optimizing, and a parallel build has no core to spare for
 * that. Later versions have a quicker compiler for it, and other flags. V8 also takes a large shader's
 * trees for long-lived, and would make those of the next shaders in old memory.
 */
export function optimizeLess(): void {
  const { v8, bun, deno } = process.versions;
  if (!v8.startsWith("11.") || bun || deno) return;
  const load = createRequire(__filename);
  // Once a flag has changed, Node must compile its own modules anew. The cache needs this one.
  load("node:zlib");
  (load("node:v8") as typeof V8).setFlagsFromString(
    "--interrupt-budget=130000 --no-turbo-inlining --no-allocation-site-pretenuring",
  );
}
