// The attributes whose arguments are expressions, and so can name any declaration.
import { fail } from "../../../base/diagnostics.js";
import { type Type, TypeKind } from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import type { Binding, Io, Slot } from "../state/model.js";
import type { Attribute, Attributes, ValueDeclaration } from "../syntax/ast.js";
import { typeName } from "../types/index.js";
import { concretized } from "../values/index.js";
import {
  checkBuiltIn,
  checkCombination,
  checkInterpolation,
  checkLocated,
} from "../values/stage-io.js";
import { attributeNamed, checkAttributes, Site } from "./attributes.js";
import { checkConstant } from "./expressions.js";

/** The one argument of an attribute such as `@location`. */
export function integerArgument(
  cx: Checker,
  { name, args }: Attribute,
  least = 0,
  most = Infinity,
): number {
  const { type, node, position } = concretized(cx, checkConstant(cx, args[0], `'@${name}'`));
  if (type.kind !== TypeKind.Int) {
    fail("type-mismatch", `'@${name}' must be i32 or u32, not ${typeName(type)}`, position);
  }
  const value = node.value as number;
  if (value >= least && value <= most) return value;
  const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
  return fail("invalid-attribute", `'@${name}' must be ${range}, not ${value}`, position);
}

const MAX_ID = 65535;

export function checkId(
  cx: Checker,
  binding: Binding,
  { attributes }: ValueDeclaration,
): number | undefined {
  checkAttributes(attributes, Site.Override, "an 'override'");
  const attribute = attributeNamed(attributes, "id");
  if (!attribute) return undefined;
  const id = integerArgument(cx, attribute, 0, MAX_ID);
  const owner = cx.overrideIds.get(id);
  if (owner) {
    const notes = [{ message: `'${owner.name}' has it`, position: owner.position }];
    fail("invalid-attribute", `'@id(${id})' is used twice`, attribute.position, { notes });
  }
  cx.overrideIds.set(id, binding);
  return id;
}

/** What the attributes of a member, parameter or result say of the interface, if anything. */
export function checkIo(cx: Checker, attributes: Attributes, type: Type): Io | undefined {
  let io: Io | undefined;
  for (const attribute of attributes) {
    const { name, position } = attribute;
    if (name === "align" || name === "size") continue;
    io ??= { position };
    if (name === "location") {
      io.location = integerArgument(cx, attribute);
      checkLocated(type, position);
    } else if (name === "blend_src") {
      cx.needExtension("dual_source_blending", "'@blend_src'", position);
      io.blendSource = integerArgument(cx, attribute, 0, 1);
    } else if (name === "builtin") {
      checkBuiltIn(cx, io, attribute, type);
    } else if (name === "interpolate") {
      checkInterpolation(io, attribute, type);
    } else {
      io.isInvariant = true;
    }
  }
  if (io) checkCombination(io);
  return io;
}

export function checkSlot(cx: Checker, { name, attributes, position }: ValueDeclaration): Slot {
  const group = attributeNamed(attributes, "group");
  const binding = attributeNamed(attributes, "binding");
  if (group && binding)
    return { group: integerArgument(cx, group), binding: integerArgument(cx, binding) };
  const message = `the resource '${name}' needs both '@group' and '@binding'`;
  return fail("invalid-declaration", message, position);
}
