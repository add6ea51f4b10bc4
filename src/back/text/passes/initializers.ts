import { Builder } from "../../../ir/builder.js";
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { reachableFrom } from "../../../ir/walk.js";

/** Has the entry points assign the initial values of these globals. */
export function moveInitializers(module: Module, variables: readonly Instruction[]): void {
  if (variables.length === 0) return;
  for (const { fn, varyings } of module.entryPoints) {
    const used = [...reachableFrom(module, [fn]).globals, ...varyings];
    const builder = new Builder(module);
    for (const variable of variables.filter((each) => used.includes(each))) {
      builder.position = variable.position;
      builder.store(variable, variable.operands[0]);
    }
    fn.blocks[0] = [...builder.block, ...bodyOf(fn)];
  }
  for (const variable of variables) variable.operands = [];
}
