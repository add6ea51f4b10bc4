// What FXC demands beyond the language. Each of these rewrites keeps the meaning, so DXC would take
// the result too.

import { Builder } from "../../ir/builder.js";
import { accessPath } from "../../ir/emit/paths.js";
import { typeAt } from "../../ir/emit/places.js";
import { type Block, bodyOf, Flag, Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { indicesOf, isAccessChain, rootOf } from "../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import { BOOL, TypeKind, VOID } from "../../ir/types.js";
import { contains, reachableFrom } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { HlslContext } from "./context.js";
import { forChosen } from "./stages/places.js";

/** The first step of a path at which FXC cannot store: how many indices lead to what it selects in. */
function firstObstacle(root: Instruction, path: readonly Instruction[]): number {
  const { storage } = root.type;
  const isInRegisters =
    storage !== StorageClass.Workgroup && storage !== StorageClass.StorageBuffer;
  let type = root.type.element;
  let isInStruct = false;
  return path.findIndex((index) => {
    const { kind } = type;
    type = typeAt(type, index);
    isInStruct ||= kind === TypeKind.Struct;
    if (kind === TypeKind.Struct || index.op === Op.Constant) return false;
    return kind !== TypeKind.Array || (isInStruct && isInRegisters);
  });
}

/** FXC cannot store at a computed index into a vector, a matrix, or an array in a local struct. */
function storeAround(
  builder: Builder,
  root: Instruction,
  path: Instruction[],
  store: (pointer: Instruction) => void,
): void {
  const { module } = builder;
  const at = firstObstacle(root, path);
  if (at < 0) return store(accessPath(builder, root, path));
  const [before, index, after] = [path.slice(0, at), path[at], path.slice(at + 1)];
  const type = before.reduce(typeAt, root.type.element);
  if (type.kind === TypeKind.Array) {
    const array = accessPath(builder, root, before);
    const copy = builder.variable("copy", type, builder.load(array));
    storeAround(builder, copy, [index, ...after], store);
    return void builder.store(array, builder.load(copy));
  }
  forChosen(builder, index, type.count, (i) =>
    storeAround(builder, root, [...before, module.int(i), ...after], store),
  );
}

export function storeAtKnownPlaces(
  { op, operands }: Instruction,
  builder: Builder,
): null | undefined {
  if ((op !== Op.Store && op !== Ir.StoreSwizzle) || !isAccessChain(operands[0])) return undefined;
  const [pointer, ...rest] = operands;
  const [root, path] = [rootOf(pointer), indicesOf(pointer)];
  if (firstObstacle(root, path) < 0) return undefined;
  storeAround(builder, root, path, (target) => builder.emit(op, VOID, [target, ...rest]));
  return null;
}

/** FXC has no `continue` in a switch, so that sets a flag and breaks. Gives what must surround it. */
function leaveByFlag(module: Module, construct: Instruction): Block {
  const builder = new Builder(module);
  builder.position = construct.position;
  let flag: Instruction | undefined;
  let loop: Instruction | undefined;
  const visit = (block: Block): void => {
    for (const each of block) if (each.op !== Ir.Loop) each.blocks.forEach(visit);
    if (block.at(-1)?.op !== Ir.Continue) return;
    [loop] = (block.pop() as Instruction).operands;
    const isSet = (flag ??= builder.variable("skipping", BOOL, module.constant(BOOL, false)));
    builder.within(block, () => {
      builder.store(isSet, module.constant(BOOL, true));
      builder.emit(Ir.Break, VOID, [construct]);
    });
  };
  visit(construct.blocks[0]);
  builder.block.push(construct);
  if (flag)
    builder.within(builder.if(builder.load(flag)).blocks[0], () =>
      builder.emit(Ir.Continue, VOID, [loop as Instruction]),
    );
  return builder.block;
}

/** FXC drops the body of a switch that has only a default, so that becomes a loop of one trip. */
function runOnce(module: Module, construct: Instruction): void {
  const [clause, other] = construct.blocks[0];
  if (other || !(clause?.flags & Flag.DefaultCase)) return;
  const builder = new Builder(module, clause.blocks[0]);
  builder.position = construct.position;
  if (!builder.isClosed()) builder.emit(Ir.Break, VOID, [construct]);
  Object.assign(construct, { op: Ir.Loop, operands: [], blocks: [builder.block, []] });
}

export function fitControlFlow({ module, rolledLoops }: HlslContext): void {
  const differentiating = new Set<Instruction>();
  const differentiates = (each: Instruction): boolean =>
    each.op === Op.FunctionCall
      ? differentiating.has(each.operands[0])
      : has(each.op, OpTrait.Derivative | OpTrait.Image) &&
        has(each.op, Effect.Convergent as number);

  function fit(block: Block): Block {
    return block.flatMap((each) => {
      if (each.blocks.length === 0) return each;
      each.blocks = each.blocks.map(fit);
      // Around a derivative, FXC would try to unroll a loop, and fail if it could not.
      if (each.op === Ir.Loop && contains([each], differentiates)) rolledLoops.add(each);
      if (each.op !== Ir.Switch) return each;
      const surrounded = leaveByFlag(module, each);
      runOnce(module, each);
      return surrounded;
    });
  }

  for (const fn of reachableFrom(module, module.functions).functions) {
    const builder = new Builder(module, (fn.blocks[0] = fit(bodyOf(fn))));
    builder.position = fn.position;
    if (contains(builder.block, differentiates)) differentiating.add(fn);
    // It does not see that every path through a switch or a loop returns.
    const isOpaque = contains(
      builder.block.slice(-1),
      ({ op }) => op === Ir.Switch || op === Ir.Loop,
    );
    if (fn.type !== VOID && isOpaque) builder.emit(Op.ReturnValue, VOID, [module.null(fn.type)]);
  }
}
