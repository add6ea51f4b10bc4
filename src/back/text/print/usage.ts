// Who uses each value. There are no use lists, so one backward trip over a function counts.
import { type Block, bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { Effect } from "../../../ir/traits.js";
import { VOID } from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { effectOfInstruction } from "../intrinsics.js";

/** What a function refers to outside itself. Its locals must not hide these. */
export interface Mentions {
  /** Functions, global variables, and constants that have a declaration. */
  readonly declarations: Set<Instruction>;
  /** The names of the target's functions that it calls. */
  readonly builtIns: Set<string>;
}

export class Usage {
  /** By live instructions. */
  readonly counts: number[];
  /** For a value: the one block in which it is used, or null if there are several. */
  private readonly blocks: (Block | null | undefined)[];
  /** Instructions are numbered from the end, so the last use has the least number. */
  private readonly lastUses: number[];
  private clock = 0;
  private mentions: Mentions = { declarations: new Set(), builtIns: new Set() };

  constructor(
    module: Module,
    /** The name of the function that the target calls for an opcode, if it calls one. */
    private readonly functionOf: (op: Opcode) => string | undefined,
  ) {
    this.counts = new Array<number>(module.instructionCount).fill(0);
    this.lastUses = new Array<number>(module.instructionCount).fill(0);
    this.blocks = new Array<Block | undefined>(module.instructionCount);
  }

  count(fn: Instruction): Mentions {
    this.mentions = { declarations: new Set(), builtIns: new Set() };
    this.countBlock(bodyOf(fn), false);
    return this.mentions;
  }

  /** A value that the user named stays. */
  isDead(instruction: Instruction): boolean {
    const { op, index, name, type } = instruction;
    if (this.counts[index] > 0 || type === VOID) return false;
    return (
      op === Op.Variable || (name === "" && !(effectOfInstruction(instruction) & Effect.Writes))
    );
  }

  isUsedOnlyIn(value: Instruction, block: Block): boolean {
    return this.blocks[value.index] === block;
  }

  isUsedAfter(value: Instruction, loop: Instruction): boolean {
    return this.lastUses[value.index] < this.lastUses[loop.index];
  }

  private countBlock(block: Block, isYieldUsed: boolean): void {
    for (let i = block.length - 1; i >= 0; i--) {
      const instruction = block[i];
      if (this.isDead(instruction)) continue;
      const { op, operands, blocks } = instruction;
      this.clock++;
      if (op === Ir.Loop) this.lastUses[instruction.index] = this.clock;
      for (let k = blocks.length - 1; k >= 0; k--) {
        this.countBlock(blocks[k], this.counts[instruction.index] > 0);
      }
      if (op === Ir.Break || op === Ir.Continue || (op === Ir.Yield && !isYieldUsed)) continue;
      const builtIn = op === Ir.Intrinsic ? operands[0].name : this.functionOf(op);
      if (builtIn) this.mentions.builtIns.add(builtIn);
      // A swizzle names its vector twice.
      const first = op === Op.VectorShuffle && operands[0] === operands[1] ? 1 : 0;
      for (let k = first; k < operands.length; k++) this.use(operands[k], block);
    }
  }

  private use(value: Instruction, block: Block): void {
    const { index } = value;
    if (this.counts[index]++ === 0) {
      this.blocks[index] = block;
      this.lastUses[index] = this.clock;
    } else if (this.blocks[index] !== block) {
      this.blocks[index] = null;
    }
    if (isDeclaredOutside(value)) this.mentions.declarations.add(value);
  }
}

export function isDeclaredOutside({ op, name, type }: Instruction): boolean {
  if (op === Op.Constant) return name !== "";
  if (op === Op.Variable) return type.storage !== StorageClass.Function;
  return op === Op.Function || op === Op.SpecConstant;
}
