// Loops and choices.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import type { Instruction } from "../instruction.js";
import { Ir } from "../opcodes.js";
import { BOOL, type Type, U32, VOID } from "../types.js";
import { withSign } from "./casts.js";

/** Emits a loop over the indices of an array. */
export function repeat(builder: Builder, array: Type, body: (index: Instruction) => void): void {
  const { module } = builder;
  const { countValue } = array;
  const count =
    countValue?.op === Op.SpecConstant
      ? withSign(builder, countValue, false)
      : module.uint(array.count);
  const counter = builder.variable("i", U32, module.uint(0));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    const goesOn = builder.emit(Op.ULessThan, BOOL, [builder.load(counter), count]);
    builder.breakUnless(goesOn, loop);
    body(builder.load(counter));
  });
  builder.within(loop.blocks[1], () => {
    builder.store(counter, builder.emit(Op.IAdd, U32, [builder.load(counter), module.uint(1)]));
  });
}

/** Emits an `If` that yields one of two values, each made in its own arm. */
export function choose(
  builder: Builder,
  condition: Instruction,
  type: Type,
  arms: readonly (() => Instruction)[],
): Instruction {
  const construct = builder.if(condition, type);
  arms.forEach((arm, i) => {
    builder.within(construct.blocks[i], () => builder.emit(Ir.Yield, VOID, [arm()]));
  });
  return construct;
}
