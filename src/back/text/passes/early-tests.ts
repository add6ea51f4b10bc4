// For a target that cannot be told to run the depth and stencil tests before a fragment shader.
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { EntryPoint } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { Effect, effectOf, has, OpTrait } from "../../../ir/traits.js";
import { builtInIn } from "../../../ir/varyings.js";
import { contains, reachableFrom } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

export const isSharedWrite = ({ op, operands }: Instruction): boolean =>
  op === Op.ImageWrite ||
  (has(op, OpTrait.Atomic) && op !== Op.AtomicLoad) ||
  (effectOf(op) === Effect.Writes &&
    operands.some(({ type }) => type.storage === StorageClass.StorageBuffer));

const DISCARDS: readonly Opcode[] = [Op.Kill, Op.TerminateInvocation, Op.DemoteToHelperInvocation];

/** The order shows only in a shader that writes memory, or that has a say in the tests. */
export function checkEarlyTests(
  { module, target, diagnostics }: TextContext,
  { fn }: EntryPoint,
): void {
  const { functions, globals } = reachableFrom(module, [fn]);
  const decides = (variable: Instruction): boolean =>
    variable.type.storage === StorageClass.Output && builtInIn(variable) !== undefined;
  const shows = (each: Instruction): boolean => DISCARDS.includes(each.op) || isSharedWrite(each);
  if (!globals.some(decides) && !functions.some((each) => contains(bodyOf(each), shows))) return;
  const difference = `${target.name} runs this shader before the depth and stencil tests, and not after them`;
  diagnostics.inexact("early-tests", difference, fn.position);
}
