// What several stages need: their modes, and the struct that they give.

import { canReachEnd } from "../../../ir/flow.js";
import { bodyOf, Instruction, numberOf } from "../../../ir/instruction.js";
import type { Mode } from "../../../ir/module.js";
import { VOID } from "../../../ir/types.js";
import { rewrite } from "../../../ir/walk.js";
import { ExecutionMode, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { HlslContext } from "../context.js";
import { Signature } from "./signature.js";

export const modeOf = (modes: readonly Mode[], wanted: ExecutionMode): Mode | undefined =>
  modes.find(({ mode }) => mode === wanted);

export function countOfMode(modes: readonly Mode[], wanted: ExecutionMode): number | undefined {
  const operand = modeOf(modes, wanted)?.operands[0];
  return operand && numberOf(operand);
}

/** What a table says of the first mode that it has. */
export const byMode = <T>(
  modes: readonly Mode[],
  table: Partial<Record<ExecutionMode, T>>,
): T | undefined => modes.map(({ mode }) => table[mode]).find((each) => each !== undefined);

/** Declares a vertex or a pixel as a local of the entry point. The next stage gets the first stream. */
export function declareOutput(
  context: HlslContext,
  signature: Signature,
  typeName: string,
  stream = 0,
): Instruction {
  const output = signature.declare(typeName, `output${stream || ""}`, StorageClass.Output);
  context.ports.set(output, { direction: "inout " });
  if (stream === 0) context.program.outputs = { vertex: signature.fields, patch: [] };
  return output;
}

/** Has the entry point give a variable's contents wherever it returns. */
export function returnAtEnds({ module, entry: { fn } }: HlslContext, output: Instruction): void {
  fn.type = output.type.element;
  if (bodyOf(fn).at(-1)?.op === Op.Unreachable) bodyOf(fn).pop();
  if (canReachEnd(bodyOf(fn))) bodyOf(fn).push(module.create(Op.Return, VOID, [], fn.position));
  rewrite(module, fn, ({ op }, builder) =>
    op === Op.Return ? builder.emit(Op.ReturnValue, VOID, [builder.load(output)]) : undefined,
  );
}
