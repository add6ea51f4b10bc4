import { Reads } from "../reads.js";
import { raiseStatus } from "../status.js";
import { build } from "./build.js";
import type { BuildFlags } from "./flags.js";
import { planJobs } from "./plan.js";
import { watch } from "./watch.js";

/** What `compile` and `check` do. A single shader is a batch of one. */
export async function runBatch(paths: readonly string[], flags: BuildFlags): Promise<void> {
  if (flags.watch) return watch(paths, flags);
  const jobs = planJobs(paths, flags, new Reads());
  for (const { status } of await build(jobs, flags)) raiseStatus(status);
}
