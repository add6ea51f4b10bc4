import { mapped } from "../base/lists.js";
import type { Block, Instruction } from "./instruction.js";
import type { Module } from "./module.js";

/**
 * Copies code. An operand that has not been copied or mapped is shared with the original. Until
 * `finish`, each original's `forward` is its latest copy.
 */
export class Copier {
  private readonly originals: Instruction[] = [];

  constructor(protected readonly module: Module) {}

  map(original: Instruction, copy: Instruction): void {
    if (!original.forward) this.originals.push(original);
    original.forward = copy;
  }

  copyOf(original: Instruction): Instruction {
    return original.forward ?? original;
  }

  finish(): void {
    for (const original of this.originals) original.forward = undefined;
  }

  /** Appends copies of the first `end` instructions to `out`. */
  block(block: Block, out: Block, end = block.length): Block {
    for (let i = 0; i < end; i++) this.instruction(block[i], out);
    return out;
  }

  protected instruction(original: Instruction, out: Block): void {
    const { op, type, position, blocks } = original;
    const operands = original.operands.slice();
    for (let i = 0; i < operands.length; i++) operands[i] = this.copyOf(operands[i]);
    const copy = this.module.create(op, type, operands, position);
    copy.name = original.name;
    copy.value = original.value;
    copy.flags = original.flags;
    copy.annotations = original.annotations;
    this.map(original, copy);
    if (blocks.length > 0) copy.blocks = mapped(blocks, (nested) => this.block(nested, []));
    out.push(copy);
  }
}

/** A copy of a function, which stands after it in the module. */
export function cloneFunction(module: Module, original: Instruction): Instruction {
  const copier = new Copier(module);
  const fn = copier.block([...original.operands, original], []).at(-1) as Instruction;
  copier.finish();
  module.functions.splice(module.functions.indexOf(original) + 1, 0, fn);
  return fn;
}
