import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type Job, type Outcome, runJob } from "./job.js";

/** A worker has to load the compiler and warm it up, which costs about this many shaders. */
const JOBS_TO_PAY_FOR_A_WORKER = 100;
/** Jobs travel in groups, because a message costs as much as a small shader. */
const MAX_GROUP = 8;

const defaultWorkers = (jobCount: number): number =>
  Math.min(availableParallelism(), Math.floor(jobCount / JOBS_TO_PAY_FOR_A_WORKER));

/** Gives the outcomes in the order of the jobs, whatever the number of workers. */
export async function* runAll(
  jobs: readonly Job[],
  workers = defaultWorkers(jobs.length),
): AsyncGenerator<Outcome> {
  const threads = Math.min(workers, jobs.length);
  if (threads <= 1) {
    for (const job of jobs) yield runJob(job);
    return;
  }

  const { Tinypool } = await import("tinypool");
  const pool = new Tinypool({
    filename: join(__dirname, "worker.cjs"), // Beside the bundle that this code is in.
    name: "runJobs",
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: 2,
  });
  try {
    const size = Math.min(MAX_GROUP, Math.ceil(jobs.length / threads / 4));
    const groups: Promise<Outcome[]>[] = [];
    for (let i = 0; i < jobs.length; i += size) groups.push(pool.run(jobs.slice(i, i + size)));
    for (const group of groups) yield* await group;
  } finally {
    await pool.destroy();
  }
}
