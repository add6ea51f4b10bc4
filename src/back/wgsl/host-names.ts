// A host asks for entry points and overrides by name. WGSL lets a declaration hide a predeclared word
// such as `read`, so one keeps that name wherever the output does not need the word itself.
import { hasDecoration } from "../../ir/annotations.js";
import type { Instruction } from "../../ir/instruction.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import type { Analysis } from "../text/print/analysis.js";
import { withoutMarks } from "../text/print/source-map.js";
import type { WgslContext } from "./context.js";
import { ModulePrinter } from "./print-module.js";

const renamedIn = (context: WgslContext, { names }: Analysis): Instruction[] =>
  context
    .hostNamed()
    .filter(
      (declared) => declared.name !== "" && (names.of(declared) ?? declared.name) !== declared.name,
    );

/** Tells whether any name was fixed, so that the module must be analysed again. */
export function fixUnneededWords(context: WgslContext, analysis: Analysis): boolean {
  const { target, fixedNames } = context;
  const candidates = renamedIn(context, analysis).filter(
    ({ name }) => target.identifierOf(name) === name && !target.isKeyword(name),
  );
  if (candidates.length === 0) return false;
  const text = new ModulePrinter(context, analysis, withoutMarks).text();
  // What follows a dot or an at sign is a member or an attribute.
  const words = new Set(text.match(/(?<![.@\p{XID_Continue}])\p{XID_Continue}+/gu));
  for (const declared of candidates) {
    if (!words.has(declared.name)) fixedNames.set(declared, declared.name);
    words.add(declared.name);
  }
  return fixedNames.size > 0;
}

export function warnOfNewNames(context: WgslContext, analysis: Analysis): void {
  for (const declared of renamedIn(context, analysis)) {
    if (declared.op === Op.Variable || hasDecoration(declared, Decoration.SpecId)) continue;
    const message = `WGSL cannot call it '${declared.name}', so the host must ask for '${analysis.names.of(declared)}'`;
    context.diagnostics.warning("renamed", message, declared.position);
  }
}
