// Most shaders have nothing for most passes. One quick walk tells which, and spares each its own.
import { type Block, bodyOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { isScalarOrVector } from "../ir/types.js";
import { isAccessChain } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import { isLocalPointer } from "./shared/memory.js";

export const enum Has {
  If = 1 << 0,
  Loop = 1 << 1,
  /** A local that is more than a scalar or a vector. */
  LargeLocal = 1 << 2,
  /** An access to part of a local. */
  LocalPart = 1 << 3,
}

function censusOfBlock(block: Block): Has {
  let has = 0;
  for (const instruction of block) {
    const { op, type, operands, blocks } = instruction;
    if (op === Op.Variable) {
      if (!isScalarOrVector(type.element)) has |= Has.LargeLocal;
    } else if (isAccessChain(instruction) || op === Ir.StoreSwizzle) {
      if (isLocalPointer(operands[0])) has |= Has.LocalPart;
    } else if (blocks.length > 0) {
      if (op === Ir.If) has |= Has.If;
      if (op === Ir.Loop) has |= Has.Loop;
      for (const nested of blocks) has |= censusOfBlock(nested);
    }
  }
  return has;
}

export function takeCensus({ functions }: Module): Has {
  let has = 0;
  for (const fn of functions) has |= censusOfBlock(bodyOf(fn));
  return has;
}
