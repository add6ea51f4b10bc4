// For a target whose functions give a second result through an argument.

import { Builder } from "../../../ir/builder.js";
import { converted } from "../../../ir/emit/casts.js";
import { Instruction } from "../../../ir/instruction.js";
import { Effect } from "../../../ir/traits.js";
import { I32, Type, withScalar } from "../../../ir/types.js";
import { Std } from "../../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../intrinsics.js";

/** Calls a function that gives some of its results through arguments. */
export function callWithOutputs(
  builder: Builder,
  name: string,
  type: Type,
  args: readonly Instruction[],
  outputs: readonly (readonly [name: string, Type])[],
): Instruction[] {
  const variables = outputs.map((output) => builder.variable(...output));
  const result = intrinsic(
    builder,
    name,
    type,
    [...args, ...variables],
    Effect.Reads | Effect.Writes,
  );
  return [result, ...variables.map((variable) => builder.load(variable))];
}

/** For `ModfStruct` and `FrexpStruct`. */
export function splitByArgument(
  builder: Builder,
  { op, type, operands: [x] }: Instruction,
): Instruction {
  const isModf = op === Std.ModfStruct;
  const output = isModf
    ? (["whole", x.type] as const)
    : (["exponent", withScalar(x.type, I32)] as const);
  const [fraction, rest] = callWithOutputs(
    builder,
    isModf ? "modf" : "frexp",
    x.type,
    [x],
    [output],
  );
  return builder.construct(type, [fraction, converted(builder, rest, type.members[1].type.scalar)]);
}
