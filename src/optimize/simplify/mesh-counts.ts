// Too large a count of mesh outputs is undefined behaviour at run time, but as a constant it makes
// the module invalid. The code may never run, so folding must not do that.
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { ExecutionMode, Op } from "../../spirv/grammar/enums.generated.js";

/** In the order of the operands of OpSetMeshOutputsEXT. */
const LIMITS = [ExecutionMode.OutputVertices, ExecutionMode.OutputPrimitivesEXT];

export function limitMeshCounts(module: Module, { operands }: Instruction): void {
  // The limits of one entry point say nothing about code that another runs.
  const entries = module.entryPoints.filter(({ stage }) => stage === "mesh");
  if (entries.length !== 1) return;
  for (const { mode, operands: limit } of entries[0].modes) {
    const at = LIMITS.indexOf(mode);
    if (at < 0 || operands[at].op !== Op.Constant) continue;
    const most = numberOf(limit[0]);
    if (numberOf(operands[at]) > most) operands[at] = module.uint(most);
  }
}
