// To name a resource is to use it, and a pipeline's layout may follow from that. So one whose mention
// left no instruction, as in `_ = &buffer`, or whose instructions were optimized away, is given one.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { TypeKind } from "../../ir/types.js";
import { reachableFrom } from "../../ir/walk.js";

/** `uses` is by entry point. */
export function keepStaticUses(module: Module, uses: readonly Instruction[][]): void {
  module.entryPoints.forEach(({ fn }, i) => {
    if (uses[i].length === 0) return;
    const mentioned = new Set(reachableFrom(module, [fn]).globals);
    const builder = new Builder(module);
    builder.position = fn.position;
    for (const resource of uses[i]) {
      if (mentioned.has(resource)) continue;
      // A buffer or an array of resources may have no size, and so cannot be loaded.
      const { element } = resource.type;
      if (element.isBlock || element.kind === TypeKind.Array) builder.access(resource, []);
      else builder.load(resource);
    }
    fn.blocks[0] = builder.block.concat(bodyOf(fn));
  });
}
