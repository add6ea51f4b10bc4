// The built-in functions. Each is a row that takes a `Call`, whose arguments and template are checked
// already, and leaves the typed tree that computes it. What SPIR-V lacks is made of its operations
// here, so that one evaluator serves every constant and no back end needs to know WGSL's library.
import { lazy } from "../../../base/lazy.js";
import type { Checker } from "../state/index.js";
import { Operand, Phase } from "../state/model.js";
import type { Term } from "../syntax/ast.js";
import { latestPhase } from "../values/index.js";
import type { Builtin, Template } from "./builtin.js";
import { collectiveRows } from "./collective.js";
import { memoryRows } from "./memory.js";
import { numericRows } from "./numeric.js";
import { textureRows } from "./textures.js";
import { viewRows } from "./views.js";

export const builtins = lazy(
  () =>
    new Map<string, Builtin>([
      ...numericRows(),
      ...textureRows(),
      ...memoryRows(),
      ...viewRows(),
      ...collectiveRows(),
    ]),
);

export function callBuiltin(
  cx: Checker,
  { facts, check }: Builtin,
  { text: name, position }: Term,
  args: readonly Operand[],
  template: Template | undefined,
): Operand {
  const { isConst, stages, extension, feature } = facts;
  if (extension) cx.needExtension(extension, `'${name}'`, position);
  if (feature) cx.needFeature(feature, `'${name}'`, position);
  if (stages) cx.restrict(`'${name}'`, stages, position);

  const phase = isConst ? latestPhase(args) : Phase.Runtime;
  cx.foldingPhase = phase;
  const node = check({ cx, name, template, args, position, phase });
  if (node instanceof Operand) return node;
  // Only what some stages lack can need uniformity.
  if (stages) cx.noteCollective(node, name, position);
  return new Operand(node.type, node, phase, position);
}
