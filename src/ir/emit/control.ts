// Loops and choices.
import { Op } from "../../spirv/grammar/enums.generated.js";
import { Builder } from "../builder.js";
import type { Block, Instruction } from "../instruction.js";
import type { EntryPoint, Module } from "../module.js";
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

/**
 * Gives an entry point a new function that calls its old one, for code that must run once however
 * many returns that has. `before` goes in front of the call, and the builder stands after it.
 */
export function wrapEntry(module: Module, entry: EntryPoint, before: Block = []): Builder {
  const inner = entry.fn;
  inner.name = "shade";
  entry.fn = module.addFunction(entry.name, VOID, [], inner.position);
  const builder = new Builder(module, (entry.fn.blocks[0] = before));
  builder.position = inner.position;
  builder.emit(Op.FunctionCall, VOID, [inner]);
  return builder;
}
