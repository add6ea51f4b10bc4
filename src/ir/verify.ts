// Checks the IR's invariants. Tests run it between passes; a compile does not.
import { Op } from "../spirv/grammar/enums.generated.js";
import { dump, opcodeName } from "./dump.js";
import { breakingArm, canReachEnd } from "./flow.js";
import { type Block, bodyOf, type Instruction } from "./instruction.js";
import type { Module } from "./module.js";
import { Ir } from "./opcodes.js";
import { isFloating, isTerminator } from "./traits.js";
import { BOOL, type Type, TypeKind, VOID } from "./types.js";

/** A pointer of a foreign type is untyped. */
const canPointTo = (pointer: Type, type: Type): boolean =>
  pointer.element === type || pointer.kind === TypeKind.Foreign;

/** What is wrong with the types of an instruction that the IR's structure depends on. */
function typeProblem({ op, type, operands }: Instruction, fn: Instruction): string | false {
  const [first, second] = operands;
  switch (op) {
    case Op.Variable:
      return (
        operands.length > 0 && first.type !== type.element && "the initializer has another type"
      );
    case Op.Load:
      return !canPointTo(first.type, type) && "the pointer is to another type";
    case Op.Store:
      return !canPointTo(first.type, second.type) && "the pointer is to another type";
    case Op.AccessChain:
      return first.type.storage !== type.storage && "the storage class changes";
    case Op.Return:
      return fn.type !== VOID && "a value is missing";
    case Op.ReturnValue:
      return first.type !== fn.type && "the function returns another type";
    case Op.FunctionCall: {
      const matches =
        first.type === type &&
        first.operands.length === operands.length - 1 &&
        first.operands.every((parameter, i) => parameter.type === operands[i + 1].type);
      return !matches && "the callee has another signature";
    }
    case Ir.If:
      return first.type !== BOOL && "the condition is not a bool";
    case Ir.Switch:
      return first.type.kind !== TypeKind.Int && "the selector is not an integer";
    default:
      return false;
  }
}

function structureProblem(instruction: Instruction, parent: Instruction): string | false {
  const { op, type, operands, blocks } = instruction;
  if (isFloating(op)) return "it may not stand in a block";
  if ((op === Ir.Case) !== (parent.op === Ir.Switch)) return "a switch holds cases and no more";
  switch (op) {
    case Ir.If:
      return type !== VOID && blocks.some(canReachEnd) && "an arm yields nothing";
    case Ir.Yield:
      return (parent.op !== Ir.If || parent.type !== operands[0].type) && "no If takes its value";
    case Ir.Fallthrough:
      return parent.op !== Ir.Case && "it is not directly in a case";
    case Ir.Continue:
      return operands[0].op !== Ir.Loop && "it names no loop";
    default:
      return false;
  }
}

function verifyFunction(fn: Instruction, visible: Set<Instruction>): void {
  /** The constructs that a jump may name. */
  let targets: Instruction[] = [];

  function check(problem: string | false, instruction: Instruction): void {
    if (!problem) return;
    throw new Error(`bad IR: ${opcodeName(instruction.op)}: ${problem}\n${dump([fn])}`);
  }

  function checkContinuing(loop: Instruction): void {
    const block = loop.blocks[1];
    const last = block.at(-1);
    const hasTest = last && breakingArm(last) >= 0;
    const outer = targets;
    targets = [];
    checkBlock(block, loop, hasTest ? last : undefined);
    targets = outer;
  }

  function checkBlock(block: Block, parent: Instruction, test?: Instruction): void {
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      const isJump = op === Ir.Break || op === Ir.Continue;
      for (const operand of operands) {
        const isKnown = isJump ? targets.includes(operand) : visible.has(operand);
        check(!isKnown && !isFloating(operand.op) && "an operand is out of scope", instruction);
      }
      check(visible.has(instruction) && "it stands in two places", instruction);
      check(isTerminator(op) && instruction !== block.at(-1) && "code follows it", instruction);
      check(structureProblem(instruction, parent) || typeProblem(instruction, fn), instruction);

      const target = instruction === test ? parent : instruction;
      const isTarget = target.op === Ir.Loop || target.op === Ir.Switch;
      if (isTarget) targets.push(target);
      for (const nested of op === Ir.Loop ? [blocks[0]] : blocks) checkBlock(nested, instruction);
      if (isTarget) targets.pop();
      if (op === Ir.Loop) checkContinuing(instruction);
      visible.add(instruction);
    }
    for (const instruction of block) visible.delete(instruction);
  }

  for (const parameter of fn.operands) visible.add(parameter);
  checkBlock(bodyOf(fn), fn);
  for (const parameter of fn.operands) visible.delete(parameter);
  check(fn.type !== VOID && canReachEnd(bodyOf(fn)) && "it can end without a value", fn);
}

/** Throws an Error that shows the function at fault. */
export function verify(module: Module): void {
  const visible = new Set([...module.globals, ...module.functions]);
  for (const fn of module.functions) verifyFunction(fn, visible);
}
