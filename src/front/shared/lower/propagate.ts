// Two qualifiers are written on one thing and meant for the operations around it.
import { bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { rootOf } from "../../../ir/pointers.js";
import { has, isFloating, OpTrait } from "../../../ir/traits.js";
import { isHandle, TypeKind, VOID } from "../../../ir/types.js";
import { walk } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";

const isFloatArithmetic = ({ op }: Instruction): boolean => has(op, OpTrait.FloatArithmetic);

/**
 * Marks the arithmetic that can flow into a precise variable, member or result. It does not tell
 * parts of a variable or stores to it apart: marking too much costs speed, and never accuracy.
 */
export function propagatePrecise(module: Module): void {
  /** What flows into a variable, a parameter, a function's result or a yielding `If`. */
  const sources = new Map<Instruction, Instruction[]>();
  const flows = (from: Instruction, to: Instruction): void => {
    const list = sources.get(to);
    if (list) list.push(from);
    else sources.set(to, [from]);
  };
  const pending = module.globals.filter(({ flags }) => flags & Flag.Precise);

  for (const fn of module.functions) {
    pending.push(...[fn, ...fn.operands].filter(({ flags }) => flags & Flag.Precise));
    walk(bodyOf(fn), (instruction) => {
      const { op, operands, blocks, flags } = instruction;
      if (flags & Flag.Precise) pending.push(instruction);
      if (op === Op.Store || op === Ir.StoreSwizzle) flows(operands[1], rootOf(operands[0]));
      if (op === Op.ReturnValue) flows(operands[0], fn);
      if (op === Op.FunctionCall) {
        operands[0].operands.forEach((parameter, i) => {
          if (parameter.type.kind === TypeKind.Pointer) flows(parameter, operands[i + 1]);
          flows(operands[i + 1], parameter);
        });
      }
      for (const block of blocks) {
        const last = block.at(-1);
        if (last?.op === Ir.Yield) flows(last.operands[0], instruction);
      }
    });
  }

  const seen = new Set<Instruction>();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (seen.has(next) || isFloating(next.op)) continue;
    seen.add(next);
    if (isFloatArithmetic(next)) next.flags |= Flag.Precise;
    else next.flags &= ~Flag.Precise;
    for (const source of sources.get(next) ?? []) pending.push(source);
    if (next.op !== Op.Function) for (const operand of next.operands) pending.push(operand);
  }
}

/** Whether a result that is computed from a non-uniform operand needs the mark too. */
function carriesNonUniform({ op, type }: Instruction): boolean {
  if (type === VOID || op === Op.Variable || op === Op.FunctionCall || op === Ir.If) return false;
  return type.kind === TypeKind.Pointer || isHandle(type) || type.kind === TypeKind.Int;
}

/** Vulkan looks for the mark on the pointer or image that is accessed, and not on the index. */
export function propagateNonUniform(module: Module): void {
  /** What passes a marked value on without the mark: a local, a function, its calls, or an `If`. */
  const conduits = new Set<Instruction>();
  const isMarked = (value: Instruction): boolean =>
    (value.flags & Flag.NonUniform) !== 0 || (conduits.size > 0 && conduits.has(value));
  const pass = (value: Instruction, conduit: Instruction): unknown =>
    isMarked(value) && conduits.add(conduit);

  for (let count = -1; count < conduits.size;) {
    count = conduits.size;
    for (const fn of module.functions) {
      walk(bodyOf(fn), (instruction) => {
        const { op, operands, blocks } = instruction;
        if (carriesNonUniform(instruction) && operands.some(isMarked))
          instruction.flags |= Flag.NonUniform;
        if (op === Op.ReturnValue) pass(operands[0], fn);
        if (op === Op.Variable && operands[0]) pass(operands[0], instruction);
        if (op === Op.Store && operands[0].type.storage === StorageClass.Function)
          pass(operands[1], rootOf(operands[0]));
        for (const block of blocks) {
          const last = block.at(-1);
          if (last?.op === Ir.Yield) pass(last.operands[0], instruction);
        }
        if (op !== Op.FunctionCall) return;
        pass(operands[0], instruction);
        operands[0].operands.forEach((parameter, i) => {
          if (carriesNonUniform(parameter) && pass(operands[i + 1], parameter))
            parameter.flags |= Flag.NonUniform;
        });
      });
    }
  }
}
