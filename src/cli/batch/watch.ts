import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isFolder } from "../files.js";
import { printError } from "../report.js";
import { Status, UsageError } from "../status.js";
import { build, writeDepfile } from "./build.js";
import type { BuildFlags } from "./flags.js";
import type { Job, Outcome } from "./job.js";
import { planJobs } from "./plan.js";

/** Editors save in several steps, and a checkout changes many files. */
const SETTLE_MILLISECONDS = 60;

const keyOf = (job: Job): string => `${job.input}\0${job.variant}`;

class Session {
  private outcomes = new Map<string, Outcome>();
  private outputs = new Set<string>();

  constructor(
    private readonly paths: readonly string[],
    private readonly flags: BuildFlags,
  ) {}

  /** Plans anew, because files come and go, and builds what is new or touched by a change. */
  async update(changed: ReadonlySet<string>, hasNewFile: boolean): Promise<void> {
    const jobs = await planJobs(this.paths, this.flags);
    const written = [...jobs.map((job) => job.output), this.flags.depfile];
    this.outputs = new Set(written.flatMap((path) => (path ? [resolve(path)] : [])));
    const stale = jobs.filter((job) => {
      const last = this.outcomes.get(keyOf(job));
      // The new file may be the include that was missing.
      if (!last || (hasNewFile && last.status !== Status.Success)) return true;
      return [job.input, ...last.includes].some((path) => changed.has(resolve(path)));
    });
    if (stale.length === 0) return;
    const fresh = await build(stale, this.flags);
    stale.forEach((job, i) => this.outcomes.set(keyOf(job), fresh[i]));
    const outcomes = jobs.map((job) => this.outcomes.get(keyOf(job)) as Outcome);
    if (this.flags.depfile) writeDepfile(this.flags.depfile, jobs, outcomes);
  }

  isOutput(path: string): boolean {
    return this.outputs.has(path);
  }

  includes(): string[] {
    return [...this.outcomes.values()].flatMap(({ includes }) => includes);
  }
}

/** Builds, and builds again after each change, until the process is stopped. */
export async function watch(paths: readonly string[], flags: BuildFlags): Promise<never> {
  await planJobs(paths, flags); // A bad command line ends the command at once.
  const session = new Session(paths, flags);
  let changed = new Set<string>();
  let hasNewFile = false;
  let wake = (): void => {};
  const onEvent = (event: string, path: string): void => {
    if (session.isOutput(path)) return;
    changed.add(path);
    hasNewFile ||= event === "add";
    wake();
  };

  const chokidar = await import("chokidar");
  const watched = new Set<string>();
  const observe = async (candidates: string[], depth?: number): Promise<void> => {
    const folders = [...new Set(candidates.map((path) => resolve(path)))].filter(
      (folder) => !watched.has(folder),
    );
    if (folders.length === 0) return;
    for (const folder of folders) watched.add(folder);
    const watcher = chokidar.watch(folders, {
      depth,
      ignoreInitial: true,
      ignored: (path) => !watched.has(resolve(path)) && /[\\/](node_modules|\.git)$/.test(path),
    });
    watcher.on("all", onEvent).on("error", (error) => printError(String(error)));
    await new Promise<void>((ready) => watcher.once("ready", ready));
  };
  // Folders, not files, are watched: a file may be replaced, or not be there yet.
  await observe([...paths.filter(isFolder), ...(flags.includeDir ?? [])]);
  await observe(paths.filter((path) => !isFolder(path)).map(dirname), 0);

  for (;;) {
    const [batch, withNewFile] = [changed, hasNewFile];
    [changed, hasNewFile] = [new Set(), false];
    try {
      const start = Date.now();
      await session.update(batch, withNewFile);
      await observe(session.includes().map(dirname), 0);
      // An include may have changed before its folder was watched.
      for (const path of session.includes()) {
        const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        if (changedAt > start && changedAt <= Date.now() + 1) changed.add(resolve(path));
      }
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      printError(error.message);
    }
    if (changed.size === 0) await new Promise<void>((resume) => (wake = resume));
    await setTimeout(SETTLE_MILLISECONDS);
  }
}
