// Declarations of structs.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { MemberWishes } from "../../../ir/layout.js";
import { Member, structOf, type Type, TypeKind } from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import type { Field, StructDeclaration } from "../syntax/ast.js";
import { Holds, typeName } from "../types/index.js";
import { checkExtent } from "../values/sizes.js";
import { checkStructIo } from "../values/stage-io.js";
import { checkIo, integerArgument } from "./attribute-values.js";
import { attributeNamed, checkAttributes, isPowerOfTwo, Site } from "./attributes.js";
import { checkType } from "./type-expressions.js";

/** SPIR-V's limit, which is above WGSL's. */
const MAX_MEMBERS = 16383;

function checkWishes(cx: Checker, { attributes }: Field, type: Type): MemberWishes | undefined {
  const align = attributeNamed(attributes, "align");
  const size = attributeNamed(attributes, "size");
  if (!align && !size) return undefined;
  const natural = cx.types.placed(type);
  if (size && cx.types.holds(type) & Holds.RuntimeArray) {
    fail(
      "invalid-attribute",
      "'@size' cannot be applied to an array without a size",
      size.position,
    );
  }
  const alignment = align && integerArgument(cx, align, 1);
  if (alignment && !(isPowerOfTwo(alignment) && alignment >= natural.alignment)) {
    const message = `'@align' of ${typeName(type)} must be a power of two and at least ${natural.alignment}, not ${alignment}`;
    fail("invalid-attribute", message, align.position);
  }
  return { alignment, size: size && integerArgument(cx, size, natural.size) };
}

function checkMember(cx: Checker, field: Field, isLast: boolean): Member {
  const { name, attributes, position } = field;
  checkAttributes(attributes, Site.Member, "a struct's member");
  const type = checkType(cx, field.type);
  const holds = cx.types.holds(type);
  if (holds & (Holds.Opaque | Holds.Buffer | Holds.OverrideArray)) {
    fail("invalid-type", `a struct cannot hold ${typeName(type)}`, field.type.position);
  }
  if (holds & Holds.RuntimeArray && !(isLast && type.kind === TypeKind.Array)) {
    const message = "an array without a size can only be the last member of an outermost struct";
    fail("invalid-type", message, position);
  }
  const member = new Member(name, type, position);
  if (attributes.length === 0) return member;
  const wishes = checkWishes(cx, field, type);
  const io = checkIo(cx, attributes, type);
  if (wishes) cx.types.wishes.set(member, wishes);
  if (io) cx.memberIo.set(member, io);
  return member;
}

export function checkStruct(
  cx: Checker,
  { name, members: fields, position }: StructDeclaration,
): Type {
  if (fields.length > MAX_MEMBERS) {
    fail("limit-exceeded", `a struct can have at most ${MAX_MEMBERS} members`, position);
  }
  const seen = new Map<string, Field>();
  const members = mapped(fields, (field, i) => {
    const first = seen.get(field.name);
    if (first) cx.redeclared(field, first);
    seen.set(field.name, field);
    return checkMember(cx, field, i === fields.length - 1);
  });
  checkStructIo(cx, members);
  return checkExtent(cx, structOf(name, members), position);
}
