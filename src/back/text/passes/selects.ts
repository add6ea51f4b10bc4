// For a target without `?:`. A `select` evaluates both sides, which is right if both are harmless
// and cheap.
import type { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import type { Block, Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { Effect, effectOf, has, OpTrait } from "../../../ir/traits.js";
import { isScalarOrVector, TypeKind } from "../../../ir/types.js";
import { resolved, rewriteModule } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { shortCircuitOf } from "../print/inlining.js";

/** The most arithmetic that both arms may have together. */
const MAX_OPERATIONS = 8;

const hasVaryingIndex = ({ op, operands }: Instruction): boolean =>
  (op === Op.AccessChain || op === Op.VectorExtractDynamic || op === Ir.ExtractDynamic) &&
  operands.some((index, i) => i > 0 && index.op !== Op.Constant);

/** Infinity if running the arm when the source would not could be noticed. */
function costOf(arm: Block): number {
  if (arm.at(-1)?.op !== Ir.Yield) return Infinity;
  let cost = 0;
  for (const instruction of arm.slice(0, -1)) {
    const { op, type, name, operands } = instruction;
    // The condition may be what keeps an index in range.
    if (name !== "" || hasVaryingIndex(instruction)) return Infinity;
    if (op === Ir.If) {
      cost += canSelect(instruction)
        ? 1 + costOf(instruction.blocks[0]) + costOf(instruction.blocks[1])
        : Infinity;
    } else if (op === Op.Load) {
      // A read of memory that others write could be a race.
      const { storage } = operands[0].type;
      if (storage === StorageClass.StorageBuffer || storage === StorageClass.Workgroup)
        return Infinity;
    } else if (effectOf(op) !== Effect.Pure || has(op, OpTrait.Image)) {
      return Infinity;
    } else if (
      type.kind !== TypeKind.Pointer &&
      !has(op, OpTrait.MovesParts) &&
      op !== Op.CopyObject
    ) {
      cost++;
    }
  }
  return cost;
}

const canSelect = (construct: Instruction): boolean =>
  isScalarOrVector(construct.type) && !shortCircuitOf(construct);

function hoist(builder: Builder, construct: Instruction): Instruction {
  const values = construct.blocks.map((arm) => {
    for (const instruction of arm) {
      instruction.operands = instruction.operands.map(resolved);
      if (instruction.op === Ir.If) instruction.forward = hoist(builder, instruction);
      else if (instruction.op !== Ir.Yield) builder.block.push(instruction);
    }
    return arm[arm.length - 1].operands[0];
  });
  return builder.emit(Op.Select, construct.type, [construct.operands[0], ...values]);
}

export function formSelects({ module }: TextContext): void {
  const rewriter = keepingNames((construct, builder) => {
    if (construct.op !== Ir.If || !canSelect(construct)) return undefined;
    const [then, otherwise] = construct.blocks;
    return costOf(then) + costOf(otherwise) <= MAX_OPERATIONS
      ? hoist(builder, construct)
      : undefined;
  });
  rewriteModule(module, rewriter);
}
