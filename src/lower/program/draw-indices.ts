// Vulkan's vertex and instance indices start at the draw's base. Direct3D's do not include it.
import { converted } from "../../ir/emit/casts.js";
import { keepingNames } from "../../ir/emit/names.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { builtInIn, builtInInput } from "../../ir/varyings.js";
import { rewriteModule } from "../../ir/walk.js";
import { BuiltIn, Op } from "../../spirv/grammar/enums.generated.js";

const COUNTERS = {
  vertex: { index: BuiltIn.VertexIndex, base: BuiltIn.BaseVertex, name: "baseVertex" },
  instance: { index: BuiltIn.InstanceIndex, base: BuiltIn.BaseInstance, name: "baseInstance" },
};

export function subtractBase(module: Module, counter: keyof typeof COUNTERS): void {
  const { index, base, name } = COUNTERS[counter];
  const bases = new Map<Instruction, Instruction>();
  for (const entry of module.entryPoints) {
    const variable = entry.varyings.find((each) => builtInIn(each) === index);
    if (variable)
      bases.set(variable, builtInInput(module, entry, base, variable.type.element, name));
  }
  if (bases.size === 0) return;
  const rewriter = keepingNames(({ op, type, operands: [variable] }, builder) => {
    const first = op === Op.Load && bases.get(variable);
    if (!first) return undefined;
    const operands = [builder.load(variable), converted(builder, builder.load(first), type)];
    return builder.emit(Op.ISub, type, operands);
  });
  rewriteModule(module, rewriter);
}
