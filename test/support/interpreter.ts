// Runs one invocation of a compute shader's IR, so that a module can be compared with what a pass
// makes of it. Every storage buffer is the same array of integers, so they all alias.
import { evaluate } from "../../src/ir/evaluate/index.js";
import { Flag } from "../../src/ir/instruction.js";
import { Ir } from "../../src/ir/opcodes.js";
import { VOID } from "../../src/ir/types.js";
import { uniformValue } from "../../src/ir/values.js";
import { Op, StorageClass } from "../../src/spirv/grammar/enums.generated.js";

/** What memory holds before it is written. No correct program shows it. */
const GARBAGE = 77;
const MAX_STEPS = 5_000_000;

const partAt = (value, path) => path.reduce((whole, index) => whole[index], value);
export const withPart = (whole, [index, ...rest], part) =>
  index === undefined ? part : whole.with(index, withPart(whole[index], rest, part));
export const load = ({ cell, path }) => partAt(cell.value, path);
const store = ({ cell, path }, value) => (cell.value = withPart(cell.value, path, value));

class Invocation {
  /** The buffer as another invocation would find it at each barrier. */
  seen = [];
  buffer;
  private values = new Map();
  private steps = 0;

  constructor(
    module,
    numbers,
    private watch,
  ) {
    this.buffer = { value: [numbers] };
    for (const variable of module.globals) {
      if (variable.type.storage !== StorageClass.StorageBuffer) this.declare(variable);
      else this.values.set(variable, { cell: this.buffer, path: [] });
    }
  }

  /** Gives the jump that ends the block, if one does. */
  block(block) {
    for (const instruction of block) {
      if (++this.steps > MAX_STEPS) throw new Error("the program does not end");
      const jump = this.step(instruction);
      if (jump) return jump;
    }
    return undefined;
  }

  private valueOf(operand) {
    if (operand.op === Op.Undef) return uniformValue(operand.type, GARBAGE);
    if (operand.op === Op.ConstantNull) return uniformValue(operand.type, 0);
    return this.values.get(operand) ?? operand.value;
  }

  private declare(variable) {
    const [initializer] = variable.operands;
    const value = initializer
      ? this.valueOf(initializer)
      : uniformValue(variable.type.element, GARBAGE);
    this.values.set(variable, { cell: { value }, path: [] });
  }

  private step(instruction) {
    const { op, type, operands, blocks } = instruction;
    const args = operands.map((operand) => this.valueOf(operand));
    const give = (value) => void this.values.set(instruction, value);
    this.watch?.(instruction, args);
    switch (op) {
      case Ir.DebugDeclare:
      case Ir.DebugValue:
        return undefined;
      case Op.Variable:
        return this.declare(instruction);
      case Op.Load:
        return give(load(args[0]));
      case Op.ArrayLength:
        return give(load(args[0])[args[1]].length);
      case Op.Store:
        return void store(args[0], args[1]);
      case Ir.StoreSwizzle: {
        const [{ cell, path }, vector, ...lanes] = args;
        return lanes.forEach((lane, i) => store({ cell, path: [...path, lane] }, vector[i]));
      }
      case Op.AccessChain:
        return give({ cell: args[0].cell, path: [...args[0].path, ...args.slice(1)] });
      case Op.ControlBarrier: {
        const [numbers] = this.buffer.value;
        this.seen.push(numbers);
        return void (this.buffer.value = [numbers.map((x) => x ^ 1)]);
      }
      case Op.FunctionCall: {
        const [fn] = operands;
        fn.operands.forEach((parameter, i) => this.values.set(parameter, args[i + 1]));
        const jump = this.block(fn.blocks[0]);
        return type === VOID ? undefined : give(this.valueOf(jump.operands[0]));
      }
      case Ir.If: {
        const jump = this.block(blocks[args[0] ? 0 : 1]);
        return jump?.op === Ir.Yield ? give(this.valueOf(jump.operands[0])) : jump;
      }
      case Ir.Loop:
        return this.loop(instruction);
      case Ir.Switch:
        return this.switch(instruction, args[0]);
      case Ir.Break:
      case Ir.Continue:
      case Ir.Fallthrough:
      case Ir.Yield:
      case Op.Return:
      case Op.ReturnValue:
        return instruction;
      default: {
        const typed = operands.map(({ type }, i) => ({ type, value: args[i] }));
        const value = evaluate(op, type, typed);
        if (value === undefined) throw new Error(`cannot run opcode ${op}`);
        return give(value);
      }
    }
  }

  private loop(loop) {
    for (;;) {
      let jump = this.block(loop.blocks[0]);
      if (!jump || (jump.op === Ir.Continue && jump.operands[0] === loop)) {
        jump = this.block(loop.blocks[1]);
      }
      if (jump) return jump.operands[0] === loop ? undefined : jump;
    }
  }

  private switch(construct, selector) {
    const [cases] = construct.blocks;
    let at = cases.findIndex(({ operands }) => operands.some(({ value }) => value === selector));
    if (at < 0) at = cases.findIndex(({ flags }) => flags & Flag.DefaultCase);
    for (; cases[at]; at++) {
      const jump = this.block(cases[at].blocks[0]);
      if (jump?.op !== Ir.Fallthrough) return jump?.operands[0] === construct ? undefined : jump;
    }
    return undefined;
  }
}

/** The buffer at each barrier and at the end. `watch` sees each instruction, with its operands. */
export function run(module, numbers, watch = undefined) {
  const invocation = new Invocation(module, numbers, watch);
  invocation.block(module.entryPoints[0].fn.blocks[0]);
  return [...invocation.seen, invocation.buffer.value[0]];
}
