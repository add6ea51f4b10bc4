// What the lowerings for text share.
import { fail } from "../base/diagnostics.js";
import type { Position } from "../base/sources.js";
import type { Stage } from "../base/stage.js";
import type { Builder } from "../ir/builder.js";
import { Flag, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir, isFloating } from "../ir/opcodes.js";
import { BOOL, isHandle, type Type, TypeKind, U32, VOID } from "../ir/types.js";
import { reachableFrom, type Rewriter } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { withSign } from "./signs.js";

/** Refuses what the target cannot do. */
export function unsupported(message: string, position: Position, hint?: string): never {
  return fail("unsupported-feature", message, position, { hint });
}

/** A copy of a value that is declared under a name. */
export function named(builder: Builder, value: Instruction, name: string): Instruction {
  const copy = builder.emit(Op.CopyObject, value.type, [value]);
  copy.name = name;
  return copy;
}

/** The same rewriter, but the replacement of a value that the user named gets that name. */
export function keepingNames(rewriter: Rewriter): Rewriter {
  return (instruction, builder) => {
    const firstNew = builder.module.instructionCount;
    let result = rewriter(instruction, builder);
    const { name, type, flags } = instruction;
    if (!result || name === "" || type.kind === TypeKind.Pointer || isHandle(type)) return result;
    if (result.index < firstNew || isFloating(result.op)) result = named(builder, result, name);
    result.name = name;
    result.flags |= flags & Flag.Constant;
    return result;
  };
}

/** The functions, callees first, and the globals that the entry points, or one stage's, reach. */
export function reachedBy(module: Module, stage?: Stage): ReturnType<typeof reachableFrom> {
  const entries = module.entryPoints.filter((entry) => entry.stage === (stage ?? entry.stage));
  return reachableFrom(
    module,
    entries.map(({ fn }) => fn),
  );
}

/** Gives what is left. */
export function dropUnreachable(module: Module): ReturnType<typeof reachableFrom> {
  const reached = reachedBy(module);
  if (reached.functions.length < module.functions.length) {
    const kept = new Set(reached.functions);
    module.functions = module.functions.filter((fn) => kept.has(fn));
  }
  return reached;
}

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

/** A copy of a function, which stands after it in the module. */
export function cloneFunction(module: Module, original: Instruction): Instruction {
  const copies = new Map<Instruction, Instruction>();
  function copy(instruction: Instruction): Instruction {
    const { op, type, operands, position, blocks } = instruction;
    const twin = module.create(
      op,
      type,
      operands.map((each) => copies.get(each) ?? each),
      position,
    );
    twin.name = instruction.name;
    twin.flags = instruction.flags;
    twin.annotations = instruction.annotations;
    copies.set(instruction, twin);
    if (blocks.length > 0) twin.blocks = blocks.map((block) => block.map(copy));
    return twin;
  }
  original.operands.forEach(copy);
  const fn = copy(original);
  module.functions.splice(module.functions.indexOf(original) + 1, 0, fn);
  return fn;
}
