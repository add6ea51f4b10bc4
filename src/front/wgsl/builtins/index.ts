import { lazy } from "../../../base/lazy.js";
import type { Checker } from "../check/checker.js";
import { latestPhase } from "../check/conversions.js";
import { Operand, Phase } from "../check/model.js";
import { expectTemplates } from "../check/type-expressions.js";
import type { Term } from "../syntax/ast.js";
import type { Builtin } from "./builtin.js";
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
  term: Term,
  args: readonly Operand[],
): Operand {
  const { text: name, position } = term;
  const { isConst, takesTemplate, stages, extension, feature, uniformity } = facts;
  if (!takesTemplate) expectTemplates(term, 0);
  if (extension) cx.needExtension(extension, `'${name}'`, position);
  if (feature) cx.needFeature(feature, `'${name}'`, position);
  if (stages) cx.restrict(`'${name}'`, stages, position);

  const phase = isConst ? latestPhase(args) : Phase.Runtime;
  const node = check({ cx, name, term, args, position, phase });
  if (node instanceof Operand) return node;
  if (uniformity) {
    const { rule, result, ofLastArgument } = uniformity;
    const severity = rule ? cx.severities[rule] : "error";
    const uniformArgument = ofLastArgument ? node.operands.at(-1) : undefined;
    cx.collectives.set(node, { name, position, rule, severity, uniformArgument, result });
  }
  return new Operand(node.type, node, phase, position);
}
