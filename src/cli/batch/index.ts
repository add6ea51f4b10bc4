import { raiseStatus } from "../status.js";
import { build, writeDepfile } from "./build.js";
import type { BuildFlags } from "./flags.js";
import { planJobs } from "./plan.js";
import { watch } from "./watch.js";

/** What `compile` and `check` do. A single shader is a batch of one. */
export async function runBatch(paths: readonly string[], flags: BuildFlags): Promise<void> {
  if (flags.watch) return watch(paths, flags);
  const jobs = await planJobs(paths, flags);
  const outcomes = await build(jobs, flags);
  if (flags.depfile) writeDepfile(flags.depfile, jobs, outcomes);
  for (const { status } of outcomes) raiseStatus(status);
}
