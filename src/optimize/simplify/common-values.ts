// Common subexpressions: the values that are in scope, found by what they compute.
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

interface Entry {
  readonly value: Instruction;
  readonly since: Instruction | undefined;
  readonly hash: number;
  /** In the same bucket. */
  readonly next: Entry | undefined;
}

export function isCommutative(op: Opcode): boolean {
  switch (op) {
    case Op.IAdd:
    case Op.IMul:
    case Op.FAdd:
    case Op.FMul:
    case Op.Dot:
    case Op.BitwiseAnd:
    case Op.BitwiseOr:
    case Op.BitwiseXor:
    case Op.LogicalAnd:
    case Op.LogicalOr:
    case Op.IEqual:
    case Op.INotEqual:
      return true;
    default:
      return false;
  }
}

function hashOf({ op, operands }: Instruction, since: Instruction | undefined): number {
  const factor = isCommutative(op) ? 1 : 0x2f0b4c47;
  let hash = 0;
  for (let i = 0; i < operands.length; i++) {
    const { index } = operands[i];
    hash = (Math.imul(hash, factor) + Math.imul(index, index)) | 0;
  }
  hash = (Math.imul(hash, 8191) + op + Math.imul(since ? since.index : 0, 131)) | 0;
  // The high bits are the best, and 30 are few enough for an engine to keep unboxed.
  return Math.imul(hash, 0x9e3779b1) >>> 2;
}

/** Flags count: neither a relaxed nor a fusable result may stand for an exact one. */
function computesSame(a: Instruction, b: Instruction): boolean {
  if (a.op !== b.op || a.type !== b.type || (a.flags ^ b.flags) & ~Flag.Constant) return false;
  if (a.annotations.length + b.annotations.length > 0) return false;
  const x = a.operands;
  const y = b.operands;
  if (x.length !== y.length) return false;
  if (isCommutative(a.op) && x[0] === y[1] && x[1] === y[0]) return true;
  for (let i = 0; i < x.length; i++) if (x[i] !== y[i]) return false;
  return true;
}

export class CommonValues {
  private readonly buckets: (Entry | undefined)[];
  /** Leaves as many of a hash's bits as pick a bucket. */
  private readonly shift: number;
  private readonly entries: Entry[] = [];

  constructor(mostValues: number) {
    this.shift = Math.clz32(mostValues | 16) - 2;
    this.buckets = new Array(1 << (30 - this.shift));
  }

  /**
   * An earlier instruction with the same result, or else `value`, which is noted. Where a result
   * depends on more than its operands, `since` is the last thing that could have changed it.
   */
  intern(value: Instruction, since?: Instruction): Instruction {
    const hash = hashOf(value, since);
    const next = this.buckets[hash >> this.shift];
    for (let entry = next; entry; entry = entry.next) {
      if (entry.hash !== hash) continue;
      if (entry.since === since && computesSame(entry.value, value)) return entry.value;
    }
    const entry = { value, since, hash, next };
    this.buckets[hash >> this.shift] = entry;
    this.entries.push(entry);
    return value;
  }

  /** Whether `value` itself was noted with this `since`, so that it is still up to date. */
  has(value: Instruction, since: Instruction): boolean {
    const hash = hashOf(value, since);
    for (let entry = this.buckets[hash >> this.shift]; entry; entry = entry.next) {
      if (entry.value === value) return entry.since === since;
    }
    return false;
  }

  mark(): number {
    return this.entries.length;
  }

  /** Forgets the values since `mark`, which go out of scope. */
  forget(mark: number): void {
    while (this.entries.length > mark) {
      const { hash, next } = this.entries.pop() as Entry;
      this.buckets[hash >> this.shift] = next;
    }
  }
}
