// From a type as written to the type.
import { fail } from "../../../base/diagnostics.js";
import { Dim } from "../../../spirv/grammar/enums.generated.js";
import { MAX_TYPE_NESTING } from "../../shared/limits.js";
import { isSelection } from "../../shared/tree.js";
import { bufferPointerType } from "../intrinsics/addresses.js";
import type { Context } from "../state/context.js";
import { Entity } from "../state/scope.js";
import { IS_CONST } from "../state/typed.js";
import { Form, type HlslType, innermost, isInteger, isNumeric } from "../state/types.js";
import {
  type ArraySizes,
  type Declarator,
  type ExpressionSyntax,
  Modifier,
  type NameSyntax,
  Syntax,
  type TemplateArgument,
  type TypeSyntax,
} from "../syntax/ast.js";
import { Family, OBJECT_KINDS, type ObjectKind } from "../syntax/objects.js";
import { builtInStruct } from "../values/structs.js";
import { constantInteger, unevaluated } from "./expressions.js";
import { inlineTypeNamed } from "./inline-spirv.js";
import { fullName, lookUp, lookUpLazily, undeclared } from "./names.js";
import { defineEnum, defineStruct } from "./structs.js";
import { argumentValue } from "./templates.js";

const MAX_ARRAY_SIZE = 2 ** 31 - 1;
const ORIENTATION = Modifier.RowMajor | Modifier.ColumnMajor;
const LEGACY_TYPE = /^texture(?:[123]D|CUBE)?$/;

export function typeArgument(c: Context, argument: TemplateArgument): HlslType {
  if (argument.kind === Syntax.Type) return resolveType(c, argument);
  if (argument.kind === Syntax.Name) return typeNamed(c, argument);
  return fail("invalid-template-argument", "expected a type", argument.position);
}

function countArgument(c: Context, argument: TemplateArgument, low: number, high: number): number {
  const value = argument.kind === Syntax.Type ? NaN : constantInteger(c, argument, "this argument");
  if (value >= low && value <= high) return value;
  const message = `expected a number from ${low} to ${high}`;
  return fail("invalid-template-argument", message, argument.position);
}

function checkArity({ text, args = [], position }: NameSyntax, least: number, most: number): void {
  if (args.length >= least && args.length <= most) return;
  const count = least === most ? `${most}` : `${least} to ${most}`;
  const message = `${text} takes ${count} template argument${most === 1 ? "" : "s"}`;
  fail("invalid-template-argument", message, position);
}

function vectorOrMatrix(c: Context, name: NameSyntax): HlslType {
  const { types } = c;
  checkArity(name, 0, name.text === "vector" ? 2 : 3);
  const [component, ...sizes] = name.args ?? [];
  const scalar = component ? typeArgument(c, component) : types.float;
  if (scalar.form !== Form.Scalar) {
    const message = `a ${name.text} holds scalars, not ${scalar.name}`;
    fail("invalid-template-argument", message, component.position);
  }
  const [first = 4, second = 4] = sizes.map((size) => countArgument(c, size, 1, 4));
  return name.text === "vector" ? types.vector(scalar, first) : types.matrix(scalar, first, second);
}

function objectType(c: Context, kind: ObjectKind, name: NameSyntax): HlslType {
  const { types } = c;
  const { family } = kind;
  const args = name.args ?? [];
  const refuse = (wanted: string, element: HlslType): never => {
    const message = `${kind.name} holds ${wanted}, not ${element.name}`;
    return fail("invalid-template-argument", message, args[0].position);
  };
  if (family === Family.Texture) {
    checkArity(name, 0, kind.multisampled && kind.dim !== Dim.SubpassData ? 2 : 1);
    const texel = args[0] ? typeArgument(c, args[0]) : types.vector(types.float, 4);
    const fits = texel.form <= Form.Struct && texel.size >= 1 && texel.size <= 4;
    if (!fits || texel.holdsResources) refuse("up to four numbers", texel);
    return types.object(kind, texel);
  }
  if (family === Family.RayQuery) {
    checkArity(name, 1, 2);
    return types.object(kind, types.void, countArgument(c, args[0], 0, 0xffff));
  }
  if (
    family === Family.Sampler ||
    family === Family.Bytes ||
    family === Family.AccelerationStructure
  ) {
    checkArity(name, 0, 0);
    return types.object(kind, types.void);
  }
  const arity = family === Family.Patch ? 2 : 1;
  checkArity(name, arity, arity);
  const element = typeArgument(c, args[0]);
  const isData =
    element.form <= Form.Struct ||
    (element.form === Form.Inline && !element.ir.holdsHandle) ||
    element.ir.size > 0;
  if (!isData || element.holdsResources || !element.isComplete) {
    refuse("plain data", element);
  }
  if (family === Family.Patch) {
    return types.array(element, countArgument(c, args[1], 1, 32), Form.Array, kind);
  }
  if (family === Family.Constants && element.form !== Form.Struct) refuse("a struct", element);
  const byRows = args[0].kind === Syntax.Type && isRowMajor(c, args[0]);
  return types.object(kind, element, 0, byRows && element.form !== Form.Struct);
}

export function builtInType(c: Context, name: NameSyntax): HlslType | undefined {
  const { types } = c;
  const text = fullName(name);
  const numeric = types.find(text);
  if (numeric) return numeric;
  if (text === "void") return types.void;
  if (text === "string") return types.string;
  if (/^(?:RAY_FLAG|COMMITTED_STATUS|CANDIDATE_TYPE)$/.test(text)) return types.uint;
  if (text === "vector" || text === "matrix") return vectorOrMatrix(c, name);
  if (text === "__decltype") return unevaluated(c, name.args?.[0] as ExpressionSyntax).type;
  if (text === "vk::BufferPointer") return bufferPointer(c, name);
  const kind = OBJECT_KINDS().get(text);
  return kind ? objectType(c, kind, name) : (builtInStruct(c, text) ?? inlineTypeNamed(c, name));
}

export function typeNamed(c: Context, name: NameSyntax): HlslType {
  if (name.numeric) return c.types.numeric(name.numeric);
  const meaning = lookUp(c, name);
  if (meaning?.kind === Entity.Type) return meaning.type;
  const type = builtInType(c, name);
  if (type) return type;
  if (meaning) fail("not-a-type", `'${fullName(name)}' is not a type`, name.position);
  if (name.text.startsWith("FeedbackTexture"))
    fail("unsupported-feature", "Vulkan has no sampler feedback", name.position);
  if (LEGACY_TYPE.test(name.text)) {
    fail("unsupported-feature", `Direct3D 9's '${name.text}' is not supported`, name.position, {
      hint: "use a Texture2D and a SamplerState",
    });
  }
  const numeric = ["float", "int", "uint"].flatMap((x) => [x, `${x}2`, `${x}3`, `${x}4`]);
  return undeclared(c, name, "type", [...numeric, ...OBJECT_KINDS().keys()]);
}

export function resolveType(c: Context, { base, modifiers, sizes }: TypeSyntax): HlslType {
  let type: HlslType;
  if (base.kind === Syntax.Name) type = typeNamed(c, base);
  else type = base.kind === Syntax.Struct ? defineStruct(c, base) : defineEnum(c, base);
  if (modifiers & Modifier.Unsigned) {
    if (!isNumeric(type) || !isInteger(type)) {
      fail("invalid-modifier", `${type.name} cannot be unsigned`, base.position);
    }
    type = c.types.withScalar(type, c.types.unsigned(type.scalar));
  }
  if (modifiers & Modifier.Coherent) {
    (c.resources.coherentTypes ??= new Set()).add(innermost(type));
    c.options.reuse?.distrust(base.position);
  }
  return withSizes(c, type, sizes);
}

/** What a typedef names. That does not make an instance of a template get its members. */
export function aliasedType(c: Context, syntax: TypeSyntax): HlslType {
  const { base, sizes } = syntax;
  const meaning = base.kind === Syntax.Name && sizes.length === 0 && lookUpLazily(c, base);
  const isInstance = meaning && meaning.kind === Entity.Type && meaning.type.origin;
  return isInstance ? meaning.type : resolveType(c, syntax);
}

/** Only the outermost size can be missing, and is then 0. */
export function withSizes(c: Context, element: HlslType, sizes: ArraySizes): HlslType {
  let type = element;
  for (let i = sizes.length - 1; i >= 0; i--) {
    const syntax = sizes[i];
    const count = syntax ? constantInteger(c, syntax, "an array's size") : 0;
    // As in DXC, an array of 0 resources has no size.
    if (syntax && (count < (type.form === Form.Resource ? 0 : 1) || count > MAX_ARRAY_SIZE)) {
      fail("invalid-array", `an array cannot have ${count} elements`, syntax.position);
    }
    if (type.form === Form.Other || !type.isComplete || (type.form === Form.Array && !type.count)) {
      c.fail("invalid-array", `there are no arrays of ${type.name}`);
    }
    type = c.types.array(type, count);
    checkDepth(c, type);
  }
  return type;
}

export function checkDepth(c: Context, { depth }: HlslType): void {
  if (depth <= MAX_TYPE_NESTING) return;
  c.fail("limit-exceeded", `this type is nested more than ${MAX_TYPE_NESTING} deep`);
}

export const declaredType = (c: Context, { type, sizes }: Declarator): HlslType =>
  withSizes(c, resolveType(c, type), sizes);

/** Its own modifiers, and those that a typedef adds. */
export function modifiersOf(c: Context, { base, modifiers }: TypeSyntax): Modifier {
  if (base.kind === Syntax.Name && base.text === "__decltype") {
    const { readOnly, node } = unevaluated(c, base.args?.[0] as ExpressionSyntax);
    return readOnly === IS_CONST && !isSelection(node) ? modifiers | Modifier.Const : modifiers;
  }
  const meaning = base.kind === Syntax.Name && !base.numeric ? lookUpLazily(c, base) : undefined;
  if (meaning?.kind !== Entity.Type) return modifiers;
  const hidden = modifiers & ORIENTATION ? ORIENTATION : Modifier.None;
  return modifiers | (meaning.modifiers & ~hidden);
}

/** Whether the type's matrices are stored row by row. */
export function isRowMajor(c: Context, type: TypeSyntax): boolean {
  const modifiers = modifiersOf(c, type);
  if (modifiers & ORIENTATION) return (modifiers & Modifier.RowMajor) !== 0;
  if (modifiers & Modifier.PackedByRows) return true;
  return modifiers & Modifier.PackedByColumns ? false : c.options.isRowMajor;
}

/** `vk::BufferPointer<T, alignment>`. The struct that it points to may still be incomplete. */
function bufferPointer(c: Context, name: NameSyntax): HlslType {
  checkArity(name, 1, 2);
  const [target, alignment] = name.args ?? [];
  return bufferPointerType(c, typeArgument(c, target), alignment && argumentValue(c, alignment));
}
