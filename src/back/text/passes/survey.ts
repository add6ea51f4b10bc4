// One scan of a module, which tells a back end the passes that it needs.
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { isSpecialization } from "../../../ir/traits.js";
import { isHandle, TypeKind, withoutArrays } from "../../../ir/types.js";
import { dropUnreachable, walk } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

export interface Survey {
  /** Callees first. */
  readonly functions: readonly Instruction[];
  readonly usedGlobals: ReadonlySet<Instruction>;
  readonly opcodes: ReadonlySet<Opcode>;
  readonly hasPointerParameters: boolean;
  readonly hasUninitializedLocals: boolean;
  readonly hasSpecializations: boolean;
}

/** It first drops the functions that no entry point reaches, so that they raise no error. */
export function survey(module: Module): Survey {
  const { functions, globals } = dropUnreachable(module);
  const opcodes = new Set<Opcode>();
  let hasUninitializedLocals = false;
  let hasSpecializations = module.specializations.length > 0;
  for (const fn of functions) {
    walk(bodyOf(fn), ({ op, operands }) => {
      opcodes.add(op);
      hasUninitializedLocals ||= op === Op.Variable && operands.length === 0;
      for (const operand of operands) hasSpecializations ||= isSpecialization(operand.op);
    });
  }
  return {
    functions,
    usedGlobals: new Set(globals),
    opcodes,
    hasPointerParameters: functions.some(({ operands }) =>
      operands.some(({ type }) => type.kind === TypeKind.Pointer || isHandle(withoutArrays(type))),
    ),
    hasUninitializedLocals,
    hasSpecializations,
  };
}
