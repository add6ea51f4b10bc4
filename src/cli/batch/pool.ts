// Shares jobs among threads. Each worker takes the next group until none is left.
import { EventEmitter, on } from "node:events";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { type Job, type Outcome, runJobs } from "./job.js";

/** A worker has to load the compiler and warm it up, which costs about this many shaders. */
const JOBS_TO_PAY_FOR_A_WORKER = 100;
/** Outcomes travel in groups, because a message costs as much as a small shader. */
const MAX_GROUP = 8;

interface Assignment {
  readonly jobs: readonly Job[];
  readonly groupSize: number;
  /** Shared by all the workers: the index of the first job that none has taken. */
  readonly next: Int32Array;
}

type Report = [start: number, outcomes: Outcome[]];

/** What a worker does. */
export async function work(): Promise<void> {
  const { parentPort } = await import("node:worker_threads");
  parentPort?.on("message", ({ jobs, groupSize, next }: Assignment) => {
    const take = (): number => Atomics.add(next, 0, groupSize);
    for (let start = take(); start < jobs.length; start = take()) {
      const report: Report = [start, [...runJobs(jobs.slice(start, start + groupSize))]];
      parentPort.postMessage(report);
    }
  });
}

/** They last as long as the process: a watcher finds them warm, and Bun 1.3 crashes when one ends. */
const pool: Worker[] = [];
const events = new EventEmitter();

async function* runInWorkers(jobs: readonly Job[], count: number): AsyncGenerator<Outcome> {
  const threads = await import("node:worker_threads");
  while (pool.length < count) {
    // The script lies beside the file that this code is built into.
    const worker = new threads.Worker(join(__dirname, "thread.cjs"));
    for (const name of ["message", "error"]) worker.on(name, (value) => events.emit(name, value));
    pool.push(worker);
  }
  const groupSize = Math.min(MAX_GROUP, Math.ceil(jobs.length / count / 4));
  const assignment: Assignment = {
    jobs,
    groupSize,
    next: new Int32Array(new SharedArrayBuffer(4)),
  };
  const reports = on(events, "message") as AsyncIterableIterator<[Report]>;
  for (const worker of pool.slice(0, count)) {
    worker.ref();
    worker.postMessage(assignment);
  }
  try {
    const early = new Map<number, Outcome[]>();
    let due = 0;
    for await (const [[start, outcomes]] of reports) {
      early.set(start, outcomes);
      for (; early.has(due); due += groupSize) {
        yield* early.get(due) as Outcome[];
        early.delete(due);
      }
      if (due >= jobs.length) return;
    }
  } finally {
    for (const worker of pool) worker.unref();
  }
}

async function defaultWorkers(jobCount: number): Promise<number> {
  const worthwhile = Math.floor(jobCount / JOBS_TO_PAY_FOR_A_WORKER);
  return worthwhile > 1
    ? Math.min(worthwhile, (await import("node:os")).availableParallelism())
    : 1;
}

/** Gives the outcomes in the order of the jobs, whatever the number of workers. */
export async function* runAll(jobs: readonly Job[], workers?: number): AsyncGenerator<Outcome> {
  const count = Math.min(workers ?? (await defaultWorkers(jobs.length)), jobs.length);
  yield* count > 1 ? runInWorkers(jobs, count) : runJobs(jobs);
}
