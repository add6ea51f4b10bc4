// Runs jobs and tells the user how they went.
import type { Diagnostic } from "../../base/shader-error.js";
import { dependencyRule } from "../depfile.js";
import { STANDARD_STREAM, writeOutput } from "../files.js";
import { printDiagnostics } from "../report.js";
import { Status } from "../status.js";
import type { BuildFlags } from "./flags.js";
import type { Job, Outcome } from "./job.js";
import { runAll } from "./pool.js";
import { startProgress } from "./progress.js";

/** Says which permutation a diagnostic belongs to. */
function withVariant(diagnostic: Diagnostic, { variant }: Job): Diagnostic {
  if (variant === undefined) return diagnostic;
  const place = { file: "", line: 0, column: 0, length: 0 };
  const message = `with ${variant}`;
  const note: Diagnostic = { severity: "note", code: "permutation", message, ...place, notes: [] };
  return { ...diagnostic, notes: [...diagnostic.notes, note] };
}

function summary(outcomes: readonly Outcome[], milliseconds: number): string {
  const failed = outcomes.filter(({ status }) => status !== Status.Success).length;
  const seconds = (milliseconds / 1000).toFixed(2);
  return `${outcomes.length - failed} passed, ${failed} failed in ${seconds} s\n`;
}

export async function build(jobs: readonly Job[], flags: BuildFlags): Promise<Outcome[]> {
  const start = Date.now();
  const outcomes: Outcome[] = [];
  const forJson: Diagnostic[] = [];
  const progress = await startProgress(jobs.length);
  for await (const outcome of runAll(jobs, flags.jobs)) {
    const job = jobs[outcomes.length];
    outcomes.push(outcome);
    const diagnostics = outcome.diagnostics.map((diagnostic) => withVariant(diagnostic, job));
    if (flags.json) forJson.push(...diagnostics);
    else if (diagnostics.length > 0) progress.interrupt(() => printDiagnostics(diagnostics));
    progress.advance();
  }
  progress.stop();

  if (flags.json) {
    printDiagnostics(forJson, { json: true, outputIsTaken: flags.output === STANDARD_STREAM });
  } else if (flags.watch || (jobs.length > 1 && process.stderr.isTTY)) {
    process.stderr.write(summary(outcomes, Date.now() - start));
  }
  return outcomes;
}

/** One rule for each output that was written. */
export function writeDepfile(
  path: string,
  jobs: readonly Job[],
  outcomes: readonly Outcome[],
): void {
  const rules = jobs.flatMap(({ input, output }, i) => {
    if (output === undefined || outcomes[i].status !== Status.Success) return [];
    const inputs = input === STANDARD_STREAM ? [] : [input];
    return [dependencyRule(output, [...inputs, ...outcomes[i].includes])];
  });
  if (rules.length > 0) writeOutput(path, rules.join(""));
}
