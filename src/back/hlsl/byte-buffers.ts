// Buffers whose layout HLSL cannot declare. Each access computes its address in bytes.

import { decorate } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import { accessPath } from "../../ir/emit/paths.js";
import { composed, descend, type Place, redirectAccesses } from "../../ir/emit/places.js";
import { Term, term } from "../../ir/emit/term.js";
import { Instruction } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import { Effect, has, OpTrait } from "../../ir/traits.js";
import {
  isRuntimeArray,
  isScalarOrVector,
  TypeKind,
  U32,
  vectorOf,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { Address, arranged, type Arrangement, childAt } from "../../lower/shared/words.js";
import { Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { withdraw } from "../text/passes/access.js";
import { isCoherent } from "../text/passes/memory-qualifiers.js";
import { BufferKind, HlslContext } from "./context.js";
import { checkScalar } from "./instructions.js";
import { saysOfAll } from "./registers.js";
import { lowerAtomic, usedAtomics } from "./synchronization.js";
import { hlslTypeName } from "./types.js";

interface BytePlace extends Place {
  /** The arguments that name it to a method of its buffer. */
  readonly target: () => Instruction[];
}

/** The accesses of one instruction to one buffer. */
class Bytes {
  constructor(
    private readonly context: HlslContext,
    private readonly builder: Builder,
    private readonly buffer: Instruction,
  ) {}

  /** `spacing` is the bytes between a vector's components, if they are not side by side. */
  place(laid: Arrangement, address: Address, spacing = 0): BytePlace {
    const { context, builder, buffer } = this;
    const { type } = laid;
    const target = (): Instruction[] => [buffer, address.indexIn(1).value];
    const child = (index: Instruction): Place =>
      this.place(...childAt(laid, address, spacing, index));
    const byParts = { ...composed(builder, type, child), target };
    if (isRuntimeArray(type)) {
      // From here on, the length of such a buffer is in bytes.
      const size = (): Term =>
        term(builder, builder.emit(Op.ArrayLength, U32, [buffer, builder.module.literal(0)]));
      return { ...byParts, length: () => size().minus(address.indexIn(1)).over(type.stride).value };
    }
    if (type.kind === TypeKind.Pointer) context.refuse("buffer addresses", builder.position);
    const isLong = type.scalar.width === 64 && context.model < 62;
    if (!isScalarOrVector(type) || spacing || (isLong && type.count > 1)) return byParts;

    // Only the later models have methods that take any type.
    const isTyped = type.scalar.width !== 32 && !isLong;
    const stored = isTyped ? type : vectorOf(U32, isLong ? 2 : type.count);
    const suffix = isTyped ? `<${hlslTypeName(type)}>` : stored.count > 1 ? stored.count : "";
    if (isTyped) checkScalar(context, type.scalar, builder.position);
    const effect = saysOfAll(rootOf(buffer), Decoration.NonWritable) ? Effect.Pure : Effect.Reads;
    return {
      ...byParts,
      load: () =>
        castTo(builder, intrinsic(builder, `.Load${suffix}`, stored, target(), effect), type),
      store: (value) =>
        intrinsic(
          builder,
          `.Store${suffix}`,
          VOID,
          [...target(), castTo(builder, value, stored)],
          Effect.Writes,
        ),
    };
  }
}

/** Each list has the views of one buffer, and the first of them is declared. */
export function addressBytes(
  context: HlslContext,
  buffers: readonly (readonly Instruction[])[],
): void {
  const { module } = context;
  const owners = new Map(buffers.flatMap((views) => views.map((view) => [view, views[0]])));
  for (const views of buffers) {
    const [owner] = views;
    context.buffers.set(owner, { kind: BufferKind.Bytes });
    if (!views.every((view) => saysOfAll(view, Decoration.NonWritable)))
      withdraw(owner, Decoration.NonWritable);
    if (views.some(needsCoherence)) decorate(owner, Decoration.Coherent);
  }
  const used = usedAtomics(context);
  redirectAccesses(
    module,
    (variable) => owners.has(variable),
    (builder, variable, path) => {
      const { element } = variable.type;
      const block = withoutArrays(element);
      const toBlock = path.splice(0, element.depth - block.depth);
      const buffer = accessPath(builder, owners.get(variable) as Instruction, toBlock);
      return descend(
        new Bytes(context, builder, buffer).place(arranged(block), new Address(builder)),
        path,
      );
    },
    (atomic, place, builder) =>
      has(atomic.op, OpTrait.Atomic)
        ? lowerAtomic(context, builder, atomic, (place as BytePlace).target(), used.has(atomic))
        : context.refuse("such use of a buffer", atomic.position),
  );
}

export const needsCoherence = (resource: Instruction): boolean =>
  [resource, ...withoutArrays(resource.type.element).members].some(isCoherent);
