// Text output keeps the names that the user gave to values, through every rewrite.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import { Flag, type Instruction } from "../instruction.js";
import { isFloating } from "../traits.js";
import { isHandle, TypeKind } from "../types.js";
import type { Rewriter } from "../walk.js";

/** A copy of a value that is declared under a name. */
export function named(builder: Builder, value: Instruction, name: string): Instruction {
  const copy = builder.emit(Op.CopyObject, value.type, [value]);
  copy.name = name;
  return copy;
}

/** A copy that is declared as a variable, because naga sees through anything less. */
export function opaque(builder: Builder, value: Instruction, name: string): Instruction {
  const copy = named(builder, value, name);
  copy.flags |= Flag.Opaque;
  return copy;
}

/** The same rewriter, but the replacement of a value that the user named gets that name. */
export function keepingNames(rewriter: Rewriter): Rewriter {
  return (instruction, builder) => {
    const firstNew = builder.module.instructionCount;
    let result = rewriter(instruction, builder);
    const { name, type, flags } = instruction;
    if (!result || name === "" || type.kind === TypeKind.Pointer || isHandle(type)) return result;
    if (result.index < firstNew || isFloating(result.op)) result = named(builder, result, name);
    result.name = name;
    result.flags |= flags & Flag.Constant;
    return result;
  };
}
