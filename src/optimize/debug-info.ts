// Keeps debug information true. A variable whose stores may go is no longer shown from its memory:
// each store says its value instead. A value that is then optimized away is shown as unknown.
import type { Position } from "../base/sources.js";
import type { Builder } from "../ir/builder.js";
import { Debug, type DebugInfo, NO_SITE } from "../ir/debug.js";
import { bodyOf, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { indicesOf, isAccessChain, isLocalPointer, rootOf } from "../ir/pointers.js";
import { VOID } from "../ir/types.js";
import { rewrite, walk, walkModule } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { isPlainAccess, isStore } from "./shared/memory.js";

/** Gives each position of a callee's code the call that it is inlined at. */
export function inlinedPositions(
  debug: DebugInfo,
  call: Position,
): (position: Position) => Position {
  const { scope, span, inlinedAt: outer } = debug.siteOf(call);
  if (!scope) return (position) => position;
  const first = debug.node(Debug.InlinedAt, span?.[1] ?? 0, scope, ...(outer ? [outer] : []));
  // The callee may hold code that was inlined before.
  const chains = new Map<Instruction | undefined, Instruction>([[undefined, first]]);
  function chainOf(inner: Instruction | undefined): Instruction {
    if (!chains.has(inner)) {
      const [, line, innerScope, next] = (inner as Instruction).operands;
      chains.set(inner, debug.node(Debug.InlinedAt, line, innerScope, chainOf(next)));
    }
    return chains.get(inner) as Instruction;
  }
  return (position) => {
    const site = debug.siteOf(position);
    if (!site.scope) return debug.positionOf(position, { ...site, scope, inlinedAt: outer });
    return debug.positionOf(position, { ...site, inlinedAt: chainOf(site.inlinedAt) });
  };
}

/** The declarations of each local that only plain loads and stores reach. */
function findTracked(fn: Instruction): Map<Instruction, Instruction[]> {
  const tracked = new Map<Instruction, Instruction[]>();
  const escaped = new Set<Instruction>();
  walk(bodyOf(fn), (instruction) => {
    const { op, operands } = instruction;
    const isWhole =
      op === Ir.DebugDeclare && operands[1].op === Op.Variable && isLocalPointer(operands[1]);
    if (isWhole)
      return void tracked.set(operands[1], [...(tracked.get(operands[1]) ?? []), instruction]);
    operands.forEach((operand, i) => {
      if (
        isLocalPointer(operand) &&
        (i > 0 || !isPlainAccess(instruction)) &&
        op !== Ir.DebugDeclare
      )
        escaped.add(rootOf(operand));
    });
  });
  for (const variable of escaped) tracked.delete(variable);
  return tracked;
}

/** Where a store's value is to be said for a declaration, if that is of the same call or an outer one. */
function positionFor(debug: DebugInfo, declared: Position, stored: Position): Position | undefined {
  const { scope, inlinedAt } = debug.siteOf(declared);
  let call = debug.siteOf(stored).inlinedAt;
  if (call === inlinedAt) return stored;
  while (call && call !== inlinedAt) call = call.operands[3];
  return call === inlinedAt
    ? debug.positionOf(stored, { ...NO_SITE, scope, inlinedAt })
    : undefined;
}

function sayValue(
  builder: Builder,
  { operands }: Instruction,
  value: Instruction,
  path: readonly Instruction[],
): void {
  const [node, variable, expression, ...indices] = operands;
  // For when all of it becomes unknown.
  if (indices.length === 0) node.type = variable.type.element;
  builder.emit(Ir.DebugValue, VOID, [node, value, expression, ...indices, ...path]);
}

/** After inlining, which makes a parameter's declaration one more of its argument's. */
export function trackValues(module: Module): void {
  const debug = module.debug as DebugInfo;
  for (const fn of module.functions) {
    const tracked = findTracked(fn);
    rewrite(module, fn, (instruction, builder) => {
      const { op, operands, position } = instruction;
      if (op === Ir.DebugDeclare) {
        const [, pointer] = operands;
        if (tracked.has(pointer)) sayValue(builder, instruction, builder.load(pointer), []);
        // The set has no way to declare a part of a variable.
        return tracked.has(pointer) || isAccessChain(pointer) ? null : undefined;
      }
      const declarations = isStore(op) && tracked.get(rootOf(operands[0]));
      if (!declarations) return undefined;
      const [pointer, value, ...lanes] = operands;
      builder.emit(op, VOID, operands);
      for (const declaration of declarations) {
        const at = positionFor(debug, declaration.position, position);
        if (at === undefined) continue;
        builder.position = at;
        const path = indicesOf(pointer);
        if (op === Op.Store) sayValue(builder, declaration, value, path);
        else
          lanes.forEach((lane, i) =>
            sayValue(builder, declaration, builder.extract(value, i), [
              ...path,
              module.int(numberOf(lane)),
            ]),
          );
      }
      return null;
    });
  }
}

/** Makes a `DebugValue` say that what it is about is unknown. */
export function forgetValue(module: Module, said: Instruction): Instruction {
  const [node, value, expression, ...indices] = said.operands;
  said.operands = indices.every(({ op }) => op === Op.Constant)
    ? [node, module.undefined(value.type), expression, ...indices]
    : [node, module.undefined(node.type === VOID ? value.type : node.type), expression];
  return said;
}

/** Last, when every index that could become a constant has. The set takes no others. */
export function forgetIndexedValues(module: Module): void {
  walkModule(module, (instruction) => {
    const { op, operands } = instruction;
    if (op === Ir.DebugValue && operands.slice(3).some((index) => index.op !== Op.Constant))
      forgetValue(module, instruction);
  });
}
