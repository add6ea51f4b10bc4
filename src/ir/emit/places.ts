// Memory that a lowering keeps in some other form than the program sees, and the rewrite that sends
// every access there.
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Builder } from "../builder.js";
import { type Instruction, numberOf } from "../instruction.js";
import type { Module } from "../module.js";
import { Ir } from "../opcodes.js";
import { indicesOf, isPlace, rootOf } from "../pointers.js";
import { childType, type Type, TypeKind } from "../types.js";
import { rewriteModule } from "../walk.js";
import { castTo } from "./casts.js";
import { buildByParts, forEachPart } from "./composites.js";
import { keepingNames } from "./names.js";
import { extractPath } from "./paths.js";

/** A variable or a part of one, as the program sees it. Its methods emit the code for an access. */
export interface Place {
  readonly type: Type;
  child(index: Instruction): Place;
  load(): Instruction;
  store(value: Instruction): void;
  /** To what is stored, if that is all in one spot. */
  pointer?(): Instruction;
  /** Of an array without a size, as an unsigned integer. */
  length?(): Instruction;
}

export const typeAt = (type: Type, index: Instruction): Type =>
  type.kind === TypeKind.Struct ? childType(type, numberOf(index) || 0) : type.element;

/** A place that is loaded and stored child by child. */
export function composed(
  builder: Builder,
  type: Type,
  child: (index: Instruction) => Place,
): Place {
  return {
    type,
    child,
    load: () => buildByParts(builder, type, (index) => child(index).load()),
    store: (value) =>
      forEachPart(builder, type, (index) =>
        child(index).store(extractPath(builder, value, [index])),
      ),
  };
}

/** What becomes of an instruction that is no load and no store, such as an atomic one. */
export type OtherAccess = (
  instruction: Instruction,
  place: Place,
  builder: Builder,
) => Instruction | undefined;

/**
 * `placeAt` takes a variable and the indices of an access into it. The access chains into such
 * variables go.
 */
export function redirectAccesses(
  module: Module,
  isRedirected: (variable: Instruction) => boolean,
  placeAt: (builder: Builder, variable: Instruction, path: Instruction[]) => Place,
  other?: OtherAccess,
): void {
  const rewriter = keepingNames((instruction, builder) => {
    const { op, type, operands } = instruction;
    if (operands[0]?.type.kind !== TypeKind.Pointer || !isRedirected(rootOf(operands[0])))
      return undefined;
    if (isPlace(instruction)) return null;
    const place = placeAt(builder, rootOf(operands[0]), indicesOf(operands[0]));
    const [, value, ...lanes] = operands;
    const childAt = (index: Instruction): Place => place.child(module.int(numberOf(index)));
    switch (op) {
      case Op.Load:
        return place.load();
      case Op.Store:
        place.store(value);
        return null;
      case Ir.StoreSwizzle: {
        const whole = place.pointer?.();
        if (whole?.type.element === place.type)
          return builder.emit(op, type, [whole, value, ...lanes]);
        lanes.forEach((lane, i) => childAt(lane).store(builder.extract(value, i)));
        return null;
      }
      case Op.ArrayLength:
        return castTo(builder, (value ? childAt(value) : place).length?.() as Instruction, type);
      default:
        return other?.(instruction, place, builder);
    }
  });
  rewriteModule(module, rewriter);
}

export const descend = (place: Place, path: readonly Instruction[]): Place =>
  path.reduce((outer, index) => outer.child(index), place);
