// WGSL initializes only private variables, and only with finite constants and overrides. The entry
// points assign any other initial value.
import type { Instruction, Value } from "../../ir/instruction.js";
import { builtInIn } from "../../ir/varyings.js";
import { BuiltIn, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { moveInitializers } from "../text/passes/initializers.js";
import type { WgslContext } from "./context.js";

/** A table is asked about at each use, and can be a part of another many times. */
const finiteTables = /* @__PURE__ */ new WeakSet<object>();

export function isFiniteValue(value: Value | undefined): boolean {
  if (typeof value !== "object") return typeof value !== "number" || Number.isFinite(value);
  if (value.length <= 4 && typeof value[0] !== "object") return value.every(isFiniteValue);
  if (!finiteTables.has(value) && value.every(isFiniteValue)) finiteTables.add(value);
  return finiteTables.has(value);
}

function needsStore({ type, operands }: Instruction): boolean {
  const [{ op, value }] = operands;
  if (type.storage !== StorageClass.Private || !isFiniteValue(value)) return true;
  return op !== Op.Constant && op !== Op.SpecConstant;
}

export function settleInitializers({ module }: WgslContext): void {
  const moved: Instruction[] = [];
  for (const variable of module.globals) {
    if (variable.operands.length === 0) continue;
    const [{ op }] = variable.operands;
    // Everything starts as zero, but these outputs exist only if something writes them.
    const builtIn = builtInIn(variable);
    const isOptional = builtIn === BuiltIn.SampleMask || builtIn === BuiltIn.FragDepth;
    if (op === Op.Undef || (op === Op.ConstantNull && !isOptional)) variable.operands = [];
    else if (needsStore(variable)) moved.push(variable);
  }
  moveInitializers(module, moved);
}
