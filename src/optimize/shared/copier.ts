import type { Block, Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";

/** Copies code. An operand that has not been copied or mapped is shared with the original. */
export class Copier {
  private readonly copies = new Map<Instruction, Instruction>();

  constructor(protected readonly module: Module) {}

  map(original: Instruction, copy: Instruction): void {
    this.copies.set(original, copy);
  }

  copyOf(original: Instruction): Instruction {
    return this.copies.get(original) ?? original;
  }

  /** Appends copies of the first `end` instructions to `out`. */
  block(block: Block, out: Block, end = block.length): Block {
    for (let i = 0; i < end; i++) this.instruction(block[i], out);
    return out;
  }

  protected instruction(original: Instruction, out: Block): void {
    const { op, type, position, blocks } = original;
    const operands = original.operands.map((operand) => this.copyOf(operand));
    const copy = this.module.create(op, type, operands, position);
    copy.name = original.name;
    copy.value = original.value;
    copy.flags = original.flags;
    copy.annotations = original.annotations;
    this.copies.set(original, copy);
    if (blocks.length > 0) copy.blocks = blocks.map((nested) => this.block(nested, []));
    out.push(copy);
  }
}
