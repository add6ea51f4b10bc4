// What an instruction may read and write, as sets of regions of memory. A set is a bit mask.
// Variables take turns at a few bits, so a clash costs a temporary and never a wrong order.
import { hasDecoration } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { rootOf } from "../../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../../ir/traits.js";
import { TypeKind } from "../../../ir/types.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { effectOfInstruction } from "../intrinsics.js";

const FIRST_GLOBAL_BIT = 3;
const GLOBAL_BITS = 10;
const FIRST_LOCAL_BIT = FIRST_GLOBAL_BIT + GLOBAL_BITS;
const LOCAL_BITS = 17;

export const enum Region {
  None = 0,
  /** The set of active invocations. Derivatives read it. */
  Control = 1 << 0,
  /** Buffers, images and workgroup memory, which can all be aliased or synchronized. */
  Shared = 1 << 1,
  /** What pointer parameters point to. */
  Parameters = 1 << 2,
}

/** What a caller can see of a function's work, apart from its arguments. */
const GLOBAL_REGIONS: Region = ((1 << FIRST_LOCAL_BIT) - 1) & ~Region.Parameters;
export const ALL_REGIONS: Region = (1 << (FIRST_LOCAL_BIT + LOCAL_BITS)) - 1;

export interface Footprint {
  reads: Region;
  writes: Region;
}

export class Regions {
  private readonly variables = new Map<Instruction, Region>();
  private globalCount = 0;
  private localCount = 0;
  /** Of each function that has been analysed. */
  readonly functions = new Map<Instruction, Footprint>();

  /** Sets `into` to what the instruction itself touches, without its operands and blocks. */
  measure(instruction: Instruction, into: Footprint): void {
    const { op, operands } = instruction;
    into.reads = into.writes = Region.None;
    switch (op) {
      case Op.Load:
        into.reads = this.regionOf(operands[0]);
        return;
      case Op.Store:
      case Ir.StoreSwizzle:
        into.writes = this.regionOf(operands[0]);
        return;
      case Op.FunctionCall: {
        const { reads, writes } = this.functions.get(operands[0]) as Footprint;
        const pointed = this.pointedTo(operands);
        into.reads = (reads & GLOBAL_REGIONS) | pointed;
        into.writes = (writes & GLOBAL_REGIONS) | (writes & Region.Parameters ? pointed : 0);
        return;
      }
      case Op.Variable:
      case Op.Return:
      case Op.ReturnValue:
        return;
    }
    if (has(op, OpTrait.Structure)) return;
    const effect = effectOfInstruction(instruction);
    if (effect === Effect.Pure) return;
    const touched = Region.Shared | this.pointedTo(operands);
    if (effect & Effect.Reads) into.reads = touched;
    if (effect & Effect.Writes) into.writes = touched;
    if (effect & Effect.Convergent) into.reads |= Region.Control;
  }

  private pointedTo(operands: readonly Instruction[]): Region {
    let regions = Region.None;
    for (const operand of operands) {
      if (operand.type.kind === TypeKind.Pointer) regions |= this.regionOf(operand);
    }
    return regions;
  }

  private regionOf(pointer: Instruction): Region {
    const root = rootOf(pointer);
    const { storage } = root.type;
    switch (storage) {
      case StorageClass.UniformConstant:
      case StorageClass.Uniform:
      case StorageClass.PushConstant:
      case StorageClass.Input:
        return Region.None;
      case StorageClass.Function:
        return root.op === Op.Variable ? this.bitOf(root, true) : Region.Parameters;
      case StorageClass.Private:
        return root.op === Op.Variable ? this.bitOf(root, false) : GLOBAL_REGIONS;
      default:
        return hasDecoration(root, Decoration.NonWritable) ? Region.None : Region.Shared;
    }
  }

  private bitOf(variable: Instruction, isLocal: boolean): Region {
    let region = this.variables.get(variable);
    if (region !== undefined) return region;
    region = isLocal
      ? 1 << (FIRST_LOCAL_BIT + (this.localCount++ % LOCAL_BITS))
      : 1 << (FIRST_GLOBAL_BIT + (this.globalCount++ % GLOBAL_BITS));
    this.variables.set(variable, region);
    return region;
  }
}
