// Instructions that only this front end knows. None outlasts the passes of finish/.
import type { Instruction } from "../../../ir/instruction.js";
import type { Type } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";

/** Each is the only instruction of an extended set of that name. */
export const enum Placeholder {
  /** `[ticket]`: a pointer to the descriptor that it names. */
  Descriptor = "HLSL.Descriptor",
  /** `[copy of an input, vertex]`: `GetAttributeAtVertex`. */
  AtVertex = "HLSL.AtVertex",
}

/** The only instruction of a small extended set. */
export function soleInstruction(
  tree: TreeBuilder,
  set: string,
  type: Type,
  operands: readonly Expression[],
): Expression {
  const imported = tree.verbatim(tree.module.text(Op.ExtInstImport, set));
  return tree.operation(Op.ExtInst, type, [imported, tree.literal(1), ...operands]);
}

export const isPlaceholder = ({ op, operands }: Instruction, which: Placeholder): boolean =>
  op === Op.ExtInst && operands[0].name === which;

export const operandsOf = ({ operands }: Instruction): Instruction[] => operands.slice(2);
