// Simplifies one instruction that is not control flow, given what is known where it stands.
import { type Block, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Effect } from "../../ir/traits.js";
import { TypeKind, VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { effectsOf, Region } from "../shared/memory.js";
import { standIn } from "../shared/non-uniform.js";
import { simplifyAlgebra } from "./algebra.js";
import { CommonValues } from "./common-values.js";
import { onlyMovesParts, simplifyComposite } from "./composites.js";
import { foldConstants, hasFloatControls } from "./fold.js";
import { Memory } from "./forwarding.js";
import { limitMeshCounts } from "./mesh-counts.js";
import type { Outcome } from "./rule.js";

/** Rules that change an instruction in place make way for a few more at most. */
const MAX_REWRITES = 8;

const isFloat = ({ type }: Instruction): boolean => type.scalar.kind === TypeKind.Float;

export class ValueSimplifier {
  readonly memory: Memory;
  readonly common: CommonValues;
  /** The last place at which the set of running invocations could change. */
  lastDivergence: Instruction | undefined = undefined;
  private readonly keepsFloats: boolean;

  constructor(private readonly module: Module) {
    this.memory = new Memory(module);
    this.common = new CommonValues(module.instructionCount);
    this.keepsFloats = hasFloatControls(module);
  }

  /** Starts afresh, at the top of a function. */
  enter(fn: Instruction): void {
    this.memory.enter(fn);
    this.common.forget(0);
    this.lastDivergence = fn;
  }

  /** Appends the instruction to `out`, or forwards it to a value that is there already. */
  simplify(instruction: Instruction, out: Block): void {
    const effects = effectsOf(instruction);
    if (effects & Effect.Writes || instruction.op === Op.Variable) {
      if (effects === Effect.Writes && this.changesNothing(instruction)) return;
      if (effects === Effect.Anything) this.lastDivergence = instruction;
      if (instruction.op === Op.SetMeshOutputsEXT) limitMeshCounts(this.module, instruction);
      this.memory.write(instruction, effects);
      out.push(instruction);
      return;
    }
    const value = instruction.type === VOID ? instruction : this.equalValue(instruction, effects);
    if (value === instruction) out.push(instruction);
    else instruction.forward = standIn(this.module, instruction, value, out);
  }

  private equalValue(instruction: Instruction, effects: Effect): Instruction {
    const { memory, common } = this;
    if (instruction.op === Op.Load) {
      const [pointer] = instruction.operands;
      const slot = memory.slotOf(pointer);
      const stored = memory.storedValue(pointer, slot);
      return stored ?? common.intern(instruction, memory.lastWriter(slot));
    }
    if (effects & Effect.Reads) return instruction;
    // A sampled image is not convergent, but SPIR-V keeps it to one block as well.
    if (effects === Effect.Convergent || instruction.op === Op.SampledImage) {
      return common.intern(instruction, this.lastDivergence);
    }
    for (let i = 0; i < MAX_REWRITES; i++) {
      const outcome = this.applyRules(instruction);
      if (!outcome) break;
      if (outcome !== instruction) return outcome;
    }
    return common.intern(instruction);
  }

  private applyRules(instruction: Instruction): Outcome {
    const { module } = this;
    const { op, operands, flags, annotations } = instruction;
    if (annotations.length > 0 || operands.length === 0) return undefined;
    if (onlyMovesParts(instruction)) return simplifyComposite(module, instruction);
    if (op !== Op.CopyObject && op !== Op.Select) {
      if (flags & Flag.Precise) return undefined;
      if (this.keepsFloats && (isFloat(instruction) || isFloat(operands[0]))) return undefined;
    }
    return foldConstants(module, instruction) ?? simplifyAlgebra(module, instruction);
  }

  /** Whether it stores to a local what the local holds. */
  private changesNothing({ op, operands: [pointer, value] }: Instruction): boolean {
    if (op !== Op.Store) return false;
    const slot = this.memory.slotOf(pointer);
    if (slot <= Region.ReadOnly) return false;
    if (value.op === Op.Undef || this.memory.storedValue(pointer, slot) === value) return true;
    const isLoadedThere = value.op === Op.Load && value.operands[0] === pointer;
    return isLoadedThere && this.common.has(value, this.memory.lastWriter(slot));
  }
}
