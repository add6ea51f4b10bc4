// Builds struct types, for the user's declarations and for those that HLSL has itself.
import { youngList } from "../../../base/lists.js";
import { Member, structOf } from "../../../ir/types.js";
import type { Context } from "../state/context.js";
import { FieldMeaning, Scope } from "../state/scope.js";
import { Field, Form, HlslType, innermost } from "../state/types.js";
import { Modifier } from "../syntax/ast.js";

/** Empty until `appendField` fills it. */
export function newStruct(c: Context, name: string, identifier = name): HlslType {
  const type = new HlslType(Form.Struct, name, structOf(identifier, []));
  type.scope = new Scope(c.scope);
  type.scope.owner = type;
  type.size = 0;
  type.depth = 1;
  type.isComplete = false;
  return type;
}

/** The IR's struct has the field's member already. */
export function appendField(c: Context, struct: HlslType, field: Field): void {
  const { name, type, declarator, position } = field;
  if (type !== struct.base || struct.fields.length > 0) {
    c.declare(name, position, new FieldMeaning(struct, youngList(field)), struct.scope);
  }
  struct.fields.push(field);
  struct.holdsPrecise ||=
    innermost(type).holdsPrecise ||
    (declarator !== undefined && (declarator.type.modifiers & Modifier.Precise) !== 0);
  struct.ir.holdsHandle ||= type.ir.holdsHandle;
  const { needs } = innermost(type);
  if (needs) struct.needs = [...new Set([...(struct.needs ?? []), ...needs])];
  struct.size += type.size;
  struct.holdsResources ||= type.holdsResources;
  struct.depth = Math.max(struct.depth, type.depth + 1);
}

const STRUCTS: Record<string, string | undefined> = {
  RayDesc: "float3 Origin, float TMin, float3 Direction, float TMax",
  BuiltInTriangleIntersectionAttributes: "float2 barycentrics",
};

export function builtInStruct(c: Context, name: string): HlslType | undefined {
  const fields = Object.hasOwn(STRUCTS, name) ? STRUCTS[name] : undefined;
  if (!fields) return undefined;
  return c.types.interned(name, () => {
    const struct = newStruct(c, name);
    const { position } = c.tree;
    struct.ir.members = fields.split(", ").map((text, index) => {
      const [typeName, name] = text.split(" ");
      const type = c.types.named(typeName);
      appendField(c, struct, new Field(name, type, index, position));
      return new Member(name, type.ir, position);
    });
    struct.isComplete = true;
    return struct;
  });
}
