// Watches by looking again at each path that the last build looked at. Unlike the system's events,
// that survives deleted folders and changed links, and works on network drives and in containers.
import { STANDARD_STREAM, statOf } from "../files.js";
import { currentStamp, Reads } from "../reads.js";
import { printError } from "../report.js";
import { Status, UsageError } from "../status.js";
import { build } from "./build.js";
import type { BuildFlags } from "./flags.js";
import type { Job, Outcome } from "./job.js";
import { planJobs } from "./plan.js";

/** Editors save in several steps, and a checkout changes many files, so a change must rest this long. */
const PAUSE_MILLISECONDS = 100;
/** With many files the pause grows, so that looking takes at most one part in this of a core. */
const IDLE_RATIO = 30;

type Stamps = ReadonlyMap<string, string>;

const keyOf = ({ input, variant, linking, options, project }: Job): string =>
  JSON.stringify([input, variant, linking, options.to, project?.path]);

const stampsNow = (paths: Iterable<string>): Stamps =>
  new Map(Array.from(paths, (path) => [path, currentStamp(path)]));

const agrees = (old: Stamps, now: Stamps): boolean =>
  [...old].every(([path, stamp]) => now.get(path) === stamp);

/** Waits for a change, and then for the changes to stop. Gives the stamps as they are then. */
async function nextChange(known: readonly Stamps[]): Promise<Stamps> {
  const merged = new Map(known.flatMap((stamps) => [...stamps]));
  // A file that changed during the build has two stamps.
  let hasChanged = !known.every((stamps) => agrees(stamps, merged));
  let last: Stamps = merged;
  for (let pause = PAUSE_MILLISECONDS; ;) {
    await new Promise((resume) => setTimeout(resume, pause));
    const start = Date.now();
    const now = stampsNow(merged.keys());
    const isSteady = agrees(last, now);
    if (hasChanged && isSteady) return now;
    hasChanged ||= !isSteady;
    last = now;
    pause = Math.max(PAUSE_MILLISECONDS, hasChanged ? 0 : (Date.now() - start) * IDLE_RATIO);
  }
}

const writtenBy = ({ output }: Job, { status }: Outcome): string[] =>
  status === Status.Success && output !== undefined && output !== STANDARD_STREAM ? [output] : [];

/** Builds what is new or has changed, and gives the outcome of every job. */
async function update(
  jobs: readonly Job[],
  flags: BuildFlags,
  last: ReadonlyMap<string, Outcome>,
  now: Stamps,
): Promise<Outcome[]> {
  const current = jobs.map((job) => {
    const outcome = last.get(keyOf(job));
    const holds = outcome && agrees(outcome.stamps, now) && writtenBy(job, outcome).every(statOf);
    return holds ? outcome : undefined;
  });
  if (jobs.length === last.size && !current.includes(undefined)) return current as Outcome[];
  // Whether an unlinked stage is an error depends on the other shaders.
  const earlier = current.map((each) =>
    each?.unlinked && each.status !== Status.Success ? undefined : each,
  );
  return earlier.includes(undefined) ? build(jobs, flags, earlier) : (earlier as Outcome[]);
}

/** Builds, and builds again after each change, until the process is stopped. */
export async function watch(paths: readonly string[], flags: BuildFlags): Promise<never> {
  planJobs(paths, flags, new Reads()); // A bad command line ends the command at once.
  let last = new Map<string, Outcome>();
  let now: Stamps = new Map();
  for (;;) {
    const planning = new Reads();
    let known: Stamps[] = [];
    try {
      const jobs = planJobs(paths, flags, planning);
      const outcomes = await update(jobs, flags, last, now);
      last = new Map(jobs.map((job, i) => [keyOf(job), outcomes[i]]));
      const written = stampsNow(jobs.flatMap((job, i) => writtenBy(job, outcomes[i])));
      known = [...outcomes.map(({ stamps }) => stamps), written];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      printError(error.message);
    }
    now = await nextChange([planning.stamps, ...known]);
  }
}
