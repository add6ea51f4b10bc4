// Constant folding. What has no one right answer is left for the device.
import { mapped } from "../../base/lists.js";
import { type Constant, evaluate, Hazard } from "../../ir/evaluate/index.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isComposite, isScalar, type Type } from "../../ir/types.js";
import { ExecutionMode, Op } from "../../spirv/grammar/enums.generated.js";
import { constantValue } from "../shared/constants.js";

const FLOAT_CONTROLS: readonly ExecutionMode[] = [
  ExecutionMode.DenormFlushToZero,
  ExecutionMode.RoundingModeRTZ,
  ExecutionMode.SignedZeroInfNanPreserve,
];

/** Whether the shader asks for arithmetic that the evaluator might not match. */
export const hasFloatControls = ({ entryPoints }: Module): boolean =>
  entryPoints.some(({ modes }) => modes.some(({ mode }) => FLOAT_CONTROLS.includes(mode)));

const isFinite = (value: Value | undefined): boolean =>
  typeof value === "object"
    ? value.every(isFinite)
    : typeof value !== "number" || Number.isFinite(value);

/** The result of an operation on constants, if every device would give about the same. */
export function compute(op: Opcode, type: Type, operands: readonly Constant[]): Value | undefined {
  if (!operands.every(({ value }) => isFinite(value))) return undefined;
  let isCertain = true;
  const value = evaluate(op, type, operands, (hazard) => {
    if (hazard !== Hazard.Wrapped) isCertain = false;
  });
  return isCertain ? value : undefined;
}

export function foldConstants(module: Module, instruction: Instruction): Instruction | undefined {
  const { op, type, operands } = instruction;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    const isKnown = operand.op === Op.Constant || operand.op === Op.ConstantNull;
    if (!isKnown && operand.op !== Ir.Literal) return undefined;
  }
  if (operands.length === 0 || !(isScalar(type) || isComposite(type))) return undefined;
  // Its rounding is the device's to choose.
  if (op === Op.QuantizeToF16) return undefined;
  // A module that only stores 8 or 16-bit numbers may not have constants of them.
  const { scalar } = type;
  const isNarrow = scalar.width === 8 || scalar.width === 16;
  if (isNarrow && !operands.some((operand) => operand.type.scalar === scalar)) return undefined;

  const constants = mapped(operands, (operand) =>
    operand.op === Op.ConstantNull
      ? { type: operand.type, value: constantValue(operand) }
      : operand,
  );
  if (constants.some(({ value }) => value === undefined)) return undefined;
  const value = compute(op, type, constants);
  return value === undefined ? undefined : module.constant(type, value);
}
