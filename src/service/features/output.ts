// What a shader becomes in a target's language.
import type { OutputLanguage } from "../../api/compile-options.js";
import { disassemble } from "../../api/disassemble.js";
import { type Diagnostic, formatDiagnostic } from "../../base/shader-error.js";
import { Analysis } from "../analysis/analysis.js";
import type { Refusal } from "../interface.js";
import { translate } from "./problems.js";

const refusalOf = (diagnostics: readonly Diagnostic[]): Refusal => ({
  refusal: diagnostics.map((each) => formatDiagnostic(each)).join("\n"),
});

/** HLSL's `main` is no entry point until it has a stage, so here it gets the likeliest. */
function withEntry(analysis: Analysis): Analysis {
  const { shader, entries, source } = analysis;
  if (entries.length > 0 || shader.language !== "hlsl") return analysis;
  return new Analysis(
    { ...shader, options: { stage: source.likelyStage, ...shader.options } },
    (name) => analysis.read(name),
  );
}

export function outputOf(given: Analysis, to: OutputLanguage): string | Refusal {
  const analysis = withEntry(given);
  if (analysis.errorCount > 0) return refusalOf(analysis.found);
  if (analysis.entries.length === 0) return { refusal: "the shader has no entry point" };
  const { results, diagnostics } = translate(analysis, to);
  if (!results) return refusalOf(diagnostics.list);
  return results
    .map(({ code }) => (typeof code === "string" ? code : disassemble(code)))
    .join("\n");
}
