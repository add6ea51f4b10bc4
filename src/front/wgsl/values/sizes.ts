// The sizes of arrays, buffers and workgroups, which may depend on overrides.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Type } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { MAX_TYPE_NESTING } from "../../shared/limits.js";
import type { Checker } from "../state/index.js";
import { type Operand, Phase } from "../state/model.js";
import { typeName } from "../types/index.js";
import { specialize } from "./specializing.js";

const GIVE_VALUES = "give the overrides in it their values with the option 'specializations'";

/** Sizes and offsets are 32-bit words. */
const MAX_BYTES = 2 ** 32 - 1;

/** Checks the limits on an array or a struct. */
export function checkExtent(cx: Checker, type: Type, position: Position): Type {
  if (cx.types.depthOf(type) > MAX_TYPE_NESTING) {
    fail("limit-exceeded", `this type is nested more than ${MAX_TYPE_NESTING} deep`, position);
  }
  if (cx.types.placed(type).size > MAX_BYTES) {
    fail("limit-exceeded", `${typeName(type)} takes more than ${MAX_BYTES} bytes`, position);
  }
  return type;
}

/**
 * A positive size that may depend on overrides. `what` is as in "an array's size". One that only a
 * pipeline would refuse counts as 1.
 */
export function pipelineConstant(
  cx: Checker,
  { node, phase, position }: Operand,
  what: string,
): number | Instruction {
  if (phase === Phase.Runtime) {
    fail("not-constant", `${what} must be a constant or an override expression`, position);
  }
  if (node.value !== undefined) {
    const size = node.value as number;
    if (phase === Phase.Override) cx.overriddenSizes.add(Math.max(size, 1));
    if (size > 0) return size;
    cx.refuseValue("invalid-constant", `${what} must be positive, not ${size}`, position, phase);
    return 1;
  }
  const specialized = specialize(cx, node);
  if (specialized) return specialized;
  const message = `SPIR-V cannot specialize ${what} by float arithmetic`;
  cx.postpone(() => fail("unsupported-feature", message, position, { hint: GIVE_VALUES }));
  cx.overriddenSizes.add(1);
  return 1;
}

/** A specialization constant that always has the value of `size`, and is no other's equal. */
export function distinctCopy({ module }: Checker, size: Instruction): Instruction {
  const { op, type, operands, position } = size;
  const computation =
    op === Op.SpecConstantOp ? operands : [module.literal(Op.IAdd), size, module.filled(type, 0)];
  const copy = module.create(Op.SpecConstantOp, type, computation, position);
  copy.value = size.value;
  return copy;
}
