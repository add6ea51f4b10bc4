// A compiler refuses an index that is out of range if it can compute it, even in code that never runs.
// Such an index gets a variable.
import { named } from "../../../ir/emit/names.js";
import { evaluate, Hazard } from "../../../ir/evaluate/index.js";
import type { Instruction, Value } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { childType, isBasic, TypeKind } from "../../../ir/types.js";
import type { Rewriter } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

/** A compiler takes a greater index for a negative one. */
const MAX_COUNT = 2 ** 31;

/** Stands for a constant expression whose value each compiler may choose. */
const UNCERTAIN = NaN;

export function hidingBadIndices(): Rewriter {
  const computed = new Map<Instruction, Value>();
  const valueOf = (operand: Instruction): Value | undefined =>
    operand.value ?? computed.get(operand);

  function note(instruction: Instruction): void {
    const { op, type, name, operands } = instruction;
    if (name !== "" || operands.length === 0 || op === Op.FunctionCall || !isBasic(type)) return;
    if (!operands.every((each) => each.op === Op.String || valueOf(each) !== undefined)) return;
    const inputs = operands.map((each) => ({ type: each.type, value: valueOf(each) }));
    let isCertain = !inputs.some(({ value }) => Object.is(value, UNCERTAIN));
    const value = isCertain
      ? evaluate(op, type, inputs, (hazard) => (isCertain &&= hazard === Hazard.Wrapped))
      : undefined;
    computed.set(instruction, isCertain ? (value ?? UNCERTAIN) : UNCERTAIN);
  }

  return (instruction, builder) => {
    const { op, operands } = instruction;
    note(instruction);
    const isValue = op === Op.VectorExtractDynamic || op === Ir.ExtractDynamic;
    if (!isValue && op !== Op.AccessChain) return undefined;
    let type = isValue ? operands[0].type : operands[0].type.element;
    for (let i = 1; i < operands.length; i++) {
      const index = Number(valueOf(operands[i]) ?? 0);
      const isInRange = index >= 0 && index < (type.count || MAX_COUNT);
      if (!isInRange && type.kind !== TypeKind.Struct)
        operands[i] = named(builder, operands[i], "index");
      type = childType(type, index);
    }
    return undefined;
  };
}
