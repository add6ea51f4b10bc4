// Runs jobs, writes what they make, and tells the user how they went.
import type { Diagnostic } from "../../base/shader-error.js";
import { dependencyRule, phonyRules } from "../depfile.js";
import { withNote } from "../diagnostics.js";
import { STANDARD_STREAM, statOf } from "../files.js";
import { inputLanguageOf } from "../languages.js";
import { Outputs } from "../outputs.js";
import { printDiagnostics, printError } from "../report.js";
import { admitSignals } from "../signals.js";
import { raiseStatus, Status, UsageError } from "../status.js";
import { writeStandardError } from "../streams.js";
import type { BuildFlags } from "./flags.js";
import { failure, type Job, type Outcome } from "./job.js";
import { runAll } from "./pool.js";
import { type Progress, startProgress } from "./progress.js";
import { unlinkedDiagnostic, unlinkedSeverity } from "./unlinked.js";

/** A later shader of the batch may turn out to include it. */
const mayBeIncluded = (path: string): boolean =>
  ["glsl", "hlsl"].includes(inputLanguageOf(path) ?? "") && statOf(path) !== undefined;

function summary(outcomes: readonly Outcome[], milliseconds: number): string {
  const failed = outcomes.filter(({ status }) => status !== Status.Success).length;
  const seconds = (milliseconds / 1000).toFixed(2);
  return `${outcomes.length - failed} passed, ${failed} failed in ${seconds} s\n`;
}

/** One rule for each output that was written. */
function depfileText(jobs: readonly Job[], outcomes: readonly Outcome[]): string {
  const others = new Set<string>();
  const rules = jobs.map(({ input, output }, i) => {
    if (output === undefined || outcomes[i].status !== Status.Success) return "";
    const sources = [...outcomes[i].sources].filter((path) => path !== STANDARD_STREAM);
    for (const path of sources) if (path !== input) others.add(path);
    return dependencyRule(output, sources);
  });
  return rules.join("") + phonyRules(others);
}

function writeDepfile(
  path: string,
  jobs: readonly Job[],
  outcomes: readonly Outcome[],
  outputs: Outputs,
): void {
  try {
    const text = depfileText(jobs, outcomes);
    if (text) outputs.write(path, text);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    printError(error.message);
    raiseStatus(Status.BadCommandLine);
  }
}

class Build {
  readonly outputs: Outputs;
  readonly forJson: Diagnostic[] = [];
  /** Of the errors so far. Each stage of a program that fails to link has them all. */
  private readonly reported = new Set<string>();

  constructor(
    jobs: readonly Job[],
    private readonly flags: BuildFlags,
    private readonly progress: Progress,
  ) {
    this.outputs = new Outputs(jobs.map(({ input }) => input));
  }

  report({ variant }: Job, diagnostics: readonly Diagnostic[]): void {
    const fresh = diagnostics.flatMap((each) => {
      const diagnostic = variant ? withNote(each, "permutation", `with ${variant}`) : each;
      const key = JSON.stringify(diagnostic);
      if (this.reported.has(key)) return [];
      this.reported.add(key);
      return [diagnostic];
    });
    if (this.flags.json) this.forJson.push(...fresh);
    else if (fresh.length > 0) this.progress.interrupt(() => printDiagnostics(fresh));
  }

  async write(job: Job, outcome: Outcome): Promise<void> {
    const { files = [] } = outcome;
    outcome.files = undefined;
    try {
      for (const [path] of files.slice(1)) this.outputs.check(path);
      for (const [path, content] of files) this.outputs.write(path, content);
    } catch (error) {
      const { status, diagnostics } = failure(job, error);
      outcome.status = status;
      this.report(job, diagnostics);
    }
    await admitSignals();
  }
}

/** Gives an outcome for each job. Those that have one in `earlier` are not run again. */
export async function build(
  jobs: readonly Job[],
  flags: BuildFlags,
  earlier: readonly (Outcome | undefined)[] = [],
): Promise<Outcome[]> {
  const start = Date.now();
  const stale = jobs.filter((_, i) => !earlier[i]);
  const progress = await startProgress(stale.length);
  const run = new Build(jobs, flags, progress);
  for (const outcome of earlier) run.outputs.protect(outcome?.sources ?? []);

  const fresh: Outcome[] = [];
  for await (const outcome of runAll(stale, flags.jobs)) {
    const job = stale[fresh.push(outcome) - 1];
    run.outputs.protect(outcome.sources);
    run.report(job, outcome.diagnostics);
    const mustWait = job.output !== undefined && (outcome.unlinked || mayBeIncluded(job.output));
    await (mustWait ? admitSignals() : run.write(job, outcome));
    progress.advance();
  }

  let next = 0;
  const outcomes = jobs.map((_, i) => earlier[i] ?? fresh[next++]);
  const severity = unlinkedSeverity(jobs, outcomes);
  for (const [i, outcome] of fresh.entries()) {
    if (!outcome.files) continue;
    if (outcome.unlinked && severity) {
      const graded = flags.warningsAsErrors ? "error" : severity;
      run.report(stale[i], [unlinkedDiagnostic(outcome.unlinked.diagnostic, graded)]);
      if (graded === "error")
        Object.assign(outcome, { status: Status.BadShader, files: undefined });
    }
    await run.write(stale[i], outcome);
  }
  progress.stop();

  if (flags.depfile) writeDepfile(flags.depfile, jobs, outcomes, run.outputs);
  if (flags.json) {
    printDiagnostics(run.forJson, { json: true, outputIsTaken: flags.output === STANDARD_STREAM });
  } else if (flags.watch || (jobs.length > 1 && process.stderr.isTTY)) {
    writeStandardError(summary(fresh, Date.now() - start));
  }
  return outcomes;
}
