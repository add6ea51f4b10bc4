// Which types each address space can hold, and how they must be laid out there.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { roundUp } from "../../../ir/layout.js";
import { type Member, type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import { isBuffer } from "../types/buffers.js";
import { Holds, typeName } from "../types/index.js";
import { isStorage, Space, SPACES } from "../types/spaces.js";

const FORBIDDEN: Record<Exclude<Space, Space.Handle>, Holds> = {
  [Space.Function]: Holds.NotConstructible,
  [Space.Private]: Holds.NotConstructible,
  [Space.Workgroup]: Holds.Opaque | Holds.RuntimeArray | Holds.WideAtomic,
  [Space.Uniform]: Holds.Opaque | Holds.Bool | Holds.Atomic | Holds.NotFixed,
  [Space.Immediate]: Holds.NotConstructible | Holds.Bool | Holds.Array,
  [Space.ReadOnlyStorage]: Holds.Opaque | Holds.Bool | Holds.OverrideArray | Holds.Atomic,
  [Space.Storage]: Holds.Opaque | Holds.Bool | Holds.OverrideArray,
};

const NOT_VIEWABLE = Holds.Opaque | Holds.Bool | Holds.Atomic | Holds.OverrideArray | Holds.Buffer;

const REASONS: readonly (readonly [Holds, string])[] = [
  [Holds.Opaque, "pointers are not stored, and textures and samplers take no address space"],
  [Holds.Bool, "a bool has no layout that the host could rely on; use u32"],
  [Holds.Atomic, "atomics belong in 'workgroup' or in 'storage, read_write'"],
  [Holds.WideAtomic, "atomic vectors belong in 'storage, read_write'"],
  [Holds.RuntimeArray, "an array without a size belongs in 'storage'"],
  [Holds.OverrideArray, "an array whose size is an override belongs in 'workgroup'"],
  [Holds.Buffer, "a buffer belongs in 'storage', 'uniform' or 'workgroup'"],
  [Holds.Array, "it has no arrays"],
];

/** Without `uniform_buffer_standard_layout`, arrays and structs in a uniform buffer align to this. */
const UNIFORM_ALIGNMENT = 16;

/** The innermost member that is the reason why a type holds something. */
function memberHolding(cx: Checker, type: Type, holds: Holds): Member | undefined {
  const member = withoutArrays(type).members.find((each) => cx.types.holds(each.type) & holds);
  return member && (memberHolding(cx, member.type, holds) ?? member);
}

/** `isPointee` is for a pointer's store type, which may be a part of a variable. */
export function checkStoreType(
  cx: Checker,
  type: Type,
  space: Space,
  position: Position,
  isPointee = false,
): void {
  if (space === Space.Handle) return;
  let forbidden = cx.types.holds(type) & FORBIDDEN[space];
  const holdsBuffers = !(FORBIDDEN[space] & Holds.Buffer);
  // A view can end in an array without a size, wherever its buffer is.
  if (isPointee && holdsBuffers && cx.hasFeature("buffer_view")) forbidden &= ~Holds.RuntimeArray;
  if (forbidden) {
    const hint = REASONS.find(([holds]) => holds & forbidden)?.[1];
    const member = memberHolding(cx, type, forbidden);
    const notes = member ? [{ message: `${typeName(type)} is used in it here`, position }] : [];
    fail("invalid-type", cannotHold(space, member?.type ?? type), member?.position ?? position, {
      hint,
      notes,
    });
  }
  if (isBuffer(type)) checkBufferSize(type, space, position, isPointee);
  else if (!isPointee && isStrict(cx, space)) checkUniformLayout(cx, type, position, new Set());
}

function cannotHold(space: Space, type: Type): string {
  const where = space === Space.ReadOnlyStorage ? "storage, read" : SPACES[space].name;
  return `the address space '${where}' cannot hold ${typeName(type)}`;
}

function checkBufferSize(buffer: Type, space: Space, position: Position, isPointee: boolean): void {
  const hint = buffer.countValue
    ? space !== Space.Workgroup && "a buffer whose size is an override belongs in 'workgroup'"
    : buffer.count === 0 && !isPointee && !isStorage(space) && "give it a size, as in buffer<256>";
  if (hint) fail("invalid-type", cannotHold(space, buffer), position, { hint });
}

/** For the type that a buffer in this space is viewed as. */
export function checkViewedType(cx: Checker, type: Type, space: Space, position: Position): void {
  const forbidden = cx.types.holds(type) & NOT_VIEWABLE;
  if (forbidden) {
    const member = memberHolding(cx, type, forbidden);
    const notes = member
      ? [{ message: `it holds ${typeName(member.type)}`, position: member.position }]
      : [];
    fail("invalid-type", `a buffer cannot be viewed as ${typeName(type)}`, position, { notes });
  }
  if (isStrict(cx, space)) checkUniformLayout(cx, type, position, new Set());
}

const isStrict = (cx: Checker, space: Space): boolean =>
  space === Space.Uniform && !cx.hasFeature("uniform_buffer_standard_layout");

const isAggregate = ({ kind }: Type): boolean =>
  kind === TypeKind.Array || kind === TypeKind.Struct;

export function requiredAlignment(cx: Checker, type: Type, space: Space): number {
  const { alignment } = cx.types.placed(type);
  return isAggregate(type) && isStrict(cx, space)
    ? roundUp(alignment, UNIFORM_ALIGNMENT)
    : alignment;
}

function checkUniformLayout(cx: Checker, type: Type, use: Position, seen: Set<Type>): void {
  const refuse = (message: string, position: Position, hint: string): never => {
    const notes = [
      { message: "it is in a uniform buffer here", position: use },
      { message: "the language feature 'uniform_buffer_standard_layout' lifts this rule" },
    ];
    return fail("invalid-layout", message, position, {
      hint,
      notes: notes.slice(Number(position === use)),
    });
  };
  const checkStrides = (array: Type, position: Position): void => {
    for (; array.kind === TypeKind.Array; array = array.element) {
      const { stride } = cx.types.placed(array).type;
      if (stride % UNIFORM_ALIGNMENT === 0) continue;
      const message = `in a uniform buffer, the elements of ${typeName(array)} must be a multiple of 16 bytes apart, not ${stride}`;
      refuse(message, position, "use vec4 elements, or a struct with @size(16)");
    }
  };

  checkStrides(type, use);
  const struct = withoutArrays(type);
  if (struct.kind !== TypeKind.Struct || seen.has(struct)) return;
  seen.add(struct);
  const placed = cx.types.placed(struct).type.members;
  struct.members.forEach(({ name, type: own, position }, i) => {
    const { offset } = placed[i];
    if (isAggregate(own) && offset % UNIFORM_ALIGNMENT !== 0) {
      const message = `in a uniform buffer, '${name}' must start at a multiple of 16 bytes, not at ${offset}`;
      refuse(message, position, "give it @align(16)");
    }
    const previous = struct.members[i - 1]?.type;
    if (previous?.kind === TypeKind.Struct) {
      const least =
        placed[i - 1].offset + roundUp(cx.types.placed(previous).size, UNIFORM_ALIGNMENT);
      const message = `in a uniform buffer, '${name}' follows a struct and must start at byte ${least} or later, not at ${offset}`;
      if (offset < least) refuse(message, position, "give it @align(16)");
    }
    checkStrides(own, position);
    checkUniformLayout(cx, withoutArrays(own), use, seen);
  });
}
