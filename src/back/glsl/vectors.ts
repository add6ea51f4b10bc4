// GLSL's comparisons, logic and `?:` are operators only on scalars. This runs after the other
// lowerings, so that they need not care.
import type { Builder } from "../../ir/builder.js";
import { choose } from "../../ir/emit/control.js";
import { byLanes, splatted } from "../../ir/emit/lanes.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { BOOL, F32, TypeKind } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { isConversionOfBool } from "../text/print/expressions.js";
import { operatorOf } from "../text/print/operators.js";
import type { GlslContext } from "./context.js";
import { holdsArray } from "./types.js";

const COMPARISONS: Record<string, string | undefined> = {
  "==": "equal",
  "!=": "notEqual",
  "<": "lessThan",
  ">": "greaterThan",
  "<=": "lessThanEqual",
  ">=": "greaterThanEqual",
  "!": "not",
};

function lowerSelect(
  context: GlslContext,
  builder: Builder,
  select: Instruction,
): Instruction | undefined {
  const { type, operands } = select;
  if (!context.has("arrays as operands") && holdsArray(type)) {
    const chosen = choose(builder, operands[0], type, [() => operands[1], () => operands[2]]);
    chosen.name = "chosen";
    return chosen;
  }
  if (isConversionOfBool(select)) return undefined;
  const [condition, yes, no] = operands;
  operands[0] = splatted(condition) ?? condition;
  if (operands[0].type === BOOL) return undefined;
  if (
    context.has("mix of integers") ||
    (type.scalar === F32 && context.has("rounding, matrix and integer functions"))
  )
    return intrinsic(builder, "mix", type, [no, yes, condition]);
  return byLanes(builder, operands, (...lanes) => builder.emit(Op.Select, type.scalar, lanes));
}

export function lowerVectorLogic(
  context: GlslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { op, type, operands } = instruction;
  if (op === Op.Select) return lowerSelect(context, builder, instruction);
  // A name keeps it a statement: WebGL has no `?:` on arrays.
  if (op === Ir.If && !context.has("arrays as operands") && holdsArray(type))
    instruction.name ||= "chosen";
  if (type.kind !== TypeKind.Vector || type.scalar !== BOOL) return undefined;
  if (op === Op.LogicalAnd || op === Op.LogicalOr) {
    return byLanes(builder, operands, (...lanes) => builder.emit(op, BOOL, lanes));
  }
  const name = COMPARISONS[operatorOf(op)?.text ?? ""];
  return name === undefined ? undefined : intrinsic(builder, name, type, operands);
}
