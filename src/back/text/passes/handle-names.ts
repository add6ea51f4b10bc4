// In text a texture or a sampler is no value: it is the name of a global or of a parameter. After
// this pass every handle is a pointer, or a `SampledImage` or an `Image` of such pointers.
import { unsupported } from "../../../base/diagnostics.js";
import { numberOf } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { isHandle, pointerTo, RAY_QUERY, type Type, withoutArrays } from "../../../ir/types.js";
import { rewrite } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const isHandleOrArray = (type: Type): boolean =>
  isHandle(withoutArrays(type)) && withoutArrays(type) !== RAY_QUERY;

const UNKNOWN_HANDLE =
  "a texture or sampler cannot be stored in a variable, returned or chosen at run time";

export function referToHandlesByName({ module }: TextContext): void {
  for (const fn of module.functions) {
    if (fn.type.holdsHandle) unsupported(UNKNOWN_HANDLE, fn.position);
    for (const parameter of fn.operands) {
      const { type } = parameter;
      if (isHandleOrArray(type)) parameter.type = pointerTo(type, StorageClass.UniformConstant);
    }
  }
  for (const fn of module.functions) {
    rewrite(module, fn, ({ op, type, operands, position }, builder) => {
      if (op === Op.Variable && isHandleOrArray(type.element))
        unsupported(UNKNOWN_HANDLE, position);
      if (op === Op.CopyObject && type.storage === StorageClass.UniformConstant) return operands[0];
      if (!isHandleOrArray(type)) return undefined;
      if (operands.some(({ op }) => op === Op.Undef)) unsupported(UNKNOWN_HANDLE, position);
      const [source, ...indices] = operands;
      switch (op) {
        case Op.Load:
        case Op.CopyObject:
          return source;
        case Op.CompositeExtract:
          return builder.access(
            source,
            indices.map((index) => module.int(numberOf(index))),
          );
        case Ir.ExtractDynamic:
          return builder.access(source, indices);
        case Op.SampledImage:
        case Op.Image:
        case Op.ConvertUToAccelerationStructureKHR:
          return undefined;
        default:
          return unsupported(UNKNOWN_HANDLE, position);
      }
    });
  }
}
