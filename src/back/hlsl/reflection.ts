// Adds to a reflection what only Direct3D needs to know.

import type { Reflection } from "../../reflect/reflection.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import { HlslContext } from "./context.js";
import { needsRegister } from "./registers.js";

/** The reflection lists resources and varyings in the order in which the module has them. */
export function withRegisters(
  { module, entry, registers, buffers, labels }: HlslContext,
  reflection: Reflection,
): Reflection {
  module.globals.filter(needsRegister).forEach((variable, i) => {
    const resource = reflection.resources[i];
    const register = registers.get(variable);
    const stride = buffers.get(variable)?.stride;
    if (register) resource.register = `${register.letter}${register.index}`;
    if (stride) resource.structureStride = stride;
  });
  const [{ inputs, outputs }] = reflection.entryPoints;
  const slots = [StorageClass.Input, StorageClass.Output].flatMap((storage) =>
    entry.varyings.filter(({ type }) => type.storage === storage),
  );
  [...inputs, ...outputs].forEach(
    (varying, i) => (varying.semantic = labels.get(slots[i])?.semantic),
  );
  return reflection;
}
