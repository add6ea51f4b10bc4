// What to say of a stage that leaves locations or bindings open, and has no sibling to link with.
import type { Diagnostic } from "../../base/shader-error.js";
import { stageOfFileName } from "../../base/stage.js";
import type { Job, Outcome } from "./job.js";

const HINT = "name the stages alike or pass --link; --alone accepts this";

/**
 * Open stages of two kinds would clash, which is an error. One that may have a partner that we
 * cannot see gets a warning. Fragment shaders alone get nothing: many have no partner in a file.
 */
export function unlinkedSeverity(
  jobs: readonly Job[],
  outcomes: readonly Outcome[],
): Diagnostic["severity"] | undefined {
  const open = new Set(outcomes.flatMap(({ unlinked }) => unlinked?.stage ?? []));
  if (open.size > 1) return "error";
  const hasVertexShader = jobs.some(({ input }) => stageOfFileName(input) === "vertex");
  return open.has("fragment") && !hasVertexShader ? undefined : "warning";
}

export const unlinkedDiagnostic = (
  diagnostic: Diagnostic,
  severity: Diagnostic["severity"],
): Diagnostic => ({ ...diagnostic, severity, hint: HINT });
