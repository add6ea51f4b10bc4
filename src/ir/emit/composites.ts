// Text changes a part of a composite only through a variable.
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import { type Instruction, numberOf } from "../instruction.js";
import { childCount, childType, type Type, TypeKind } from "../types.js";
import { repeat } from "./control.js";
import { gather, lanesOf } from "./lanes.js";
import { extractPath } from "./paths.js";

/** An array that is longer, or has more levels in it, is copied in a loop. */
const MAX_UNROLLED = 8;
const MAX_UNROLLED_DEPTH = 3;

const needsLoop = ({ kind, count, countValue, depth }: Type): boolean =>
  kind === TypeKind.Array &&
  (count > MAX_UNROLLED || depth > MAX_UNROLLED_DEPTH || countValue?.op === Op.SpecConstant);

/** For a target that cannot assign to several components at once. */
export function lowerSwizzleStore(builder: Builder, { operands }: Instruction): null {
  const [pointer, value, ...components] = operands;
  const { storage } = pointer.type;
  const written = lanesOf(value);
  if (storage === StorageClass.Function || storage === StorageClass.Private) {
    const lanes = lanesOf(builder.load(pointer));
    components.forEach((component, i) => (lanes[numberOf(component)] = written[i]));
    builder.store(pointer, gather(builder, lanes));
    return null;
  }
  // Another invocation may own the other components.
  components.forEach((component, i) => {
    const target = builder.access(pointer, [builder.module.int(numberOf(component))]);
    builder.store(target, gather(builder, [written[i]]));
  });
  return null;
}

/** Builds a composite from a function of each index. */
export function buildByParts(
  builder: Builder,
  type: Type,
  part: (index: Instruction, type: Type) => Instruction,
): Instruction {
  if (!needsLoop(type)) {
    const parts = Array.from({ length: childCount(type) }, (_, i) =>
      part(builder.module.int(i), childType(type, i)),
    );
    return builder.construct(type, parts);
  }
  const copy = builder.variable("copy", type);
  repeat(builder, type, (index) => {
    builder.store(builder.access(copy, [index]), part(index, type.element));
  });
  return builder.load(copy);
}

export function forEachPart(
  builder: Builder,
  type: Type,
  visit: (index: Instruction, type: Type) => void,
): void {
  if (needsLoop(type)) return repeat(builder, type, (index) => visit(index, type.element));
  for (let i = 0; i < childCount(type); i++) visit(builder.module.int(i), childType(type, i));
}

/** Leaves a `CopyLogical` only between the types that `areSame` in the output. */
export function convertByParts(
  builder: Builder,
  value: Instruction,
  type: Type,
  areSame: (a: Type, b: Type) => boolean,
): Instruction {
  if (areSame(value.type, type)) return copyAs(builder, value, type);
  return buildByParts(builder, type, (index, part) =>
    convertByParts(builder, extractPath(builder, value, [index]), part, areSame),
  );
}

/** The same value, in a type that differs at most in layout. */
export const copyAs = (builder: Builder, value: Instruction, type: Type): Instruction =>
  value.type === type ? value : builder.emit(Op.CopyLogical, type, [value]);

/** Loads or stores part by part what `isNoValue` in the target. */
export function copyByParts(
  builder: Builder,
  { op, operands }: Instruction,
  isNoValue: (pointer: Instruction) => boolean,
): Instruction | null | undefined {
  if ((op !== Op.Load && op !== Op.Store) || !isNoValue(operands[0])) return undefined;
  const load = (pointer: Instruction): Instruction =>
    isNoValue(pointer)
      ? buildByParts(builder, pointer.type.element, (index) =>
          load(builder.access(pointer, [index])),
        )
      : builder.load(pointer);
  const store = (pointer: Instruction, value: Instruction): void => {
    if (!isNoValue(pointer)) return void builder.store(pointer, value);
    forEachPart(builder, value.type, (index) =>
      store(builder.access(pointer, [index]), extractPath(builder, value, [index])),
    );
  };
  if (op === Op.Load) return load(operands[0]);
  store(operands[0], operands[1]);
  return null;
}
