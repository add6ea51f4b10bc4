// Gives exported and imported functions the signatures that glslang and DXC give them, so that their
// modules link with ours: an input is a pointer to a copy. Only GLSL's `const` ones stay values.
import { Builder } from "../../ir/builder.js";
import { bodyOf, Flag } from "../../ir/instruction.js";
import { isImported, isLinked } from "../../ir/linkage.js";
import type { Module } from "../../ir/module.js";
import { pointerTo, TypeKind } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Capability, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

export function finishLibrary(module: Module, passesConstantsByValue: boolean): void {
  // A module without an entry point is valid only as a library, even if it exports nothing.
  if (module.entryPoints.length === 0) module.capabilities.add(Capability.Linkage);
  const linked = module.functions.filter(isLinked);
  for (const fn of linked) {
    const prologue = new Builder(module);
    fn.operands = fn.operands.map((parameter) => {
      const { type, flags, position } = parameter;
      const isPointer =
        type.kind === TypeKind.Pointer && type.storage !== StorageClass.PhysicalStorageBuffer;
      if (isPointer || (passesConstantsByValue && flags & Flag.Constant)) return parameter;
      const pointer = module.create(
        Op.FunctionParameter,
        pointerTo(type, StorageClass.Function),
        [],
        position,
      );
      pointer.flags = flags;
      // The parameter becomes its own value, so that its uses stay as they are.
      parameter.op = Op.Load;
      parameter.operands = [pointer];
      prologue.block.push(parameter);
      return pointer;
    });
    if (!isImported(fn)) fn.blocks[0] = prologue.block.concat(bodyOf(fn));
  }
  if (linked.length === 0) return;
  rewriteModule(module, ({ op, operands }, builder) => {
    if (op !== Op.FunctionCall) return undefined;
    operands[0].operands.forEach(({ type }, i) => {
      const argument = operands[i + 1];
      if (type.element === argument.type && type !== argument.type)
        operands[i + 1] = builder.variable("", argument.type, argument);
    });
    return undefined;
  });
}
