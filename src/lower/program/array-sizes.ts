// Gives sizes to arrays of resources, for a target that needs a binding for each element.
import { fail } from "../../base/diagnostics.js";
import { numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isAccessChain } from "../../ir/pointers.js";
import { isResource } from "../../ir/resources.js";
import { pointerTo, TypeKind } from "../../ir/types.js";
import { walkModule } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

/** A name that the module has no array for is passed over, as another stage may have it. */
export function sizeArrays(module: Module, sizes: Readonly<Record<string, number>>): void {
  const arrays = module.globals.filter(
    (each) =>
      isResource(each) &&
      each.type.element.kind === TypeKind.Array &&
      Object.hasOwn(sizes, each.name),
  );
  if (arrays.length === 0) return;
  for (const array of arrays) {
    const { element, storage } = array.type;
    array.type = pointerTo(module.arrayOf(element.element, sizes[array.name]), storage);
  }
  walkModule(module, (instruction) => {
    const { operands, position } = instruction;
    const array = operands.find((each) => arrays.includes(each));
    if (!array) return;
    const { name } = array;
    const [, index] = operands;
    if (!isAccessChain(instruction))
      fail(
        "unsupported-feature",
        `'${name}' is used as a whole, so no option can change its size`,
        position,
      );
    if (index?.op === Op.Constant && numberOf(index) >= sizes[name])
      fail(
        "index-out-of-range",
        `the option arraySizes gives '${name}' no element ${numberOf(index)}`,
        position,
      );
  });
}
