// Checks the operands of one instruction: by its signature, then by its rule in code.
import { lazy } from "../../../base/lazy.js";
import { ValueTable } from "../../binary/value-table.js";
import { Op } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { ARITHMETIC_RULES } from "./arithmetic.js";
import { COMPOSITE_RULES } from "./composites.js";
import { CONSTANT_RULES } from "./constants.js";
import { COOPERATIVE_VECTOR_RULES } from "./cooperative-vectors.js";
import { COOPERATIVE_RULES } from "./cooperative.js";
import { DEBUG_RULES } from "./debug.js";
import { FUNCTION_RULES } from "./functions.js";
import { imageRules } from "./images.js";
import { MEMORY_RULES } from "./memory.js";
import type { Rule, Rules } from "./rules.js";
import { checkSignature, coreSignatures, type Signature } from "./signature.js";
import { SYNCHRONIZATION_RULES } from "./synchronization.js";
import { tensorAddressingRules } from "./tensor-addressing.js";
import { TENSOR_RULES } from "./tensors.js";
import { TYPE_RULES } from "./types.js";
import { VARIABLE_RULES } from "./variables.js";

interface Checks {
  readonly signature: Signature | undefined;
  readonly rule: Rule | undefined;
}

const allRules = lazy((): Rules => [
  ...TYPE_RULES,
  ...CONSTANT_RULES,
  ...DEBUG_RULES,
  ...VARIABLE_RULES,
  ...MEMORY_RULES,
  ...ARITHMETIC_RULES,
  ...COMPOSITE_RULES,
  ...imageRules(),
  ...SYNCHRONIZATION_RULES,
  ...COOPERATIVE_RULES,
  ...COOPERATIVE_VECTOR_RULES,
  ...TENSOR_RULES,
  ...tensorAddressingRules(),
  ...FUNCTION_RULES,
]);

const checksByOpcode = lazy(
  () =>
    new ValueTable<Checks>((op) => ({
      signature: coreSignatures().get(op),
      rule: allRules().find((row) => row.includes(op))?.[0],
    })),
);

export function checkOperands(instruction: Instruction): void {
  const { op } = instruction;
  const { signature, rule } = checksByOpcode().get(op);
  if (signature) checkSignature(instruction, signature);
  rule?.(instruction);
  if (op === Op.SpecConstantOp) checkOperands(instruction.wrapped());
}
