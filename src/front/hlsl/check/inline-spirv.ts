// Reads the attributes of inline SPIR-V: on functions that stand for instructions, on variables and
// on types.
import { fail } from "../../../base/diagnostics.js";
import { type Annotated, type Annotation, undecorate } from "../../../ir/annotations.js";
import { numberOf } from "../../../ir/instruction.js";
import { isScalarOrVector, TypeKind, withScalar } from "../../../ir/types.js";
import {
  type Capability,
  OperandKind,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../../spirv/grammar/grammar.js";
import { inlineInstruction, literalWords } from "../../shared/inline-spirv.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { convert } from "../../shared/operators.js";
import { Passing } from "../../shared/signatures.js";
import { baseOf, type Expression, isConstantOrSpecialized, Kind, Role } from "../../shared/tree.js";
import {
  completeInlineType,
  constantOperand,
  inlineType,
  literalOperand,
  spirvType,
} from "../intrinsics/inline-types.js";
import type { Context } from "../state/context.js";
import type { TemplateValue } from "../state/template.js";
import { placeOf, settled, type Steps, Typed } from "../state/typed.js";
import { Form, HlslType, innermost, type Needs } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import { INPUT, OUTPUT } from "../state/varyings.js";
import { type Attribute, type Declarator, findAttribute, type NameSyntax } from "../syntax/ast.js";
import { coerce } from "../values/conversions.js";
import { isPlainPlace } from "../values/places.js";
import { redeem } from "../values/tickets.js";
import { attributeInteger, attributeText } from "./attributes.js";
import { expression } from "./expressions.js";
import { completedArguments } from "./templates.js";

function capabilityOf(c: Context, attribute: Attribute): Capability {
  const number = attributeInteger(c, attribute);
  if (enumerantTable(OperandKind.Capability).get(number)) return number;
  return fail("unsupported-feature", `the capability ${number} is not known`, attribute.position);
}

export const needsOf = (c: Context, attributes: readonly Attribute[]): Needs =>
  attributes.flatMap((each): Needs => {
    if (each.name === "vk::ext_extension") return [attributeText(each)];
    return each.name === "vk::ext_capability" ? [capabilityOf(c, each)] : [];
  });

/** For a struct, one of its fields, or an alias. The built-in types are shared, and can have none. */
export function addNeeds(c: Context, type: HlslType, attributes: readonly Attribute[]): void {
  if (attributes.length === 0) return;
  const needs = needsOf(c, attributes);
  if (type.form !== Form.Struct && type.form !== Form.Inline) c.need(needs);
  else if (needs.length > 0) type.needs = [...new Set([...(type.needs ?? []), ...needs])];
}

export const isDecoration = ({ name }: Attribute): boolean => name.startsWith("vk::ext_decorate");

function annotationOf(c: Context, attribute: Attribute): Annotation {
  const decoration = attributeInteger(c, attribute);
  const operands = attribute.args.slice(1).flatMap((syntax, i): Annotation["operands"] => {
    if (attribute.name.endsWith("_string")) return [attributeText(attribute, i + 1)];
    const node = c.tree.folded(expression(c, syntax).node);
    if (!attribute.name.endsWith("_id")) return literalWords(c.tree, node).map(numberOf);
    if (!isConstantOrSpecialized(node))
      c.fail("not-constant", "a decoration's operand must be a constant");
    return [lowerConstant(c.module, node)];
  });
  return { decoration, operands };
}

const annotationsOf = (c: Context, attributes: readonly Attribute[]): Annotation[] =>
  attributes.filter(isDecoration).map((each) => annotationOf(c, each));

export function annotate(c: Context, attributes: readonly Attribute[], target: Annotated): void {
  if (attributes.length === 0) return;
  for (const annotation of annotationsOf(c, attributes)) {
    undecorate(target, annotation.decoration);
    target.annotations = [...target.annotations, annotation];
  }
}

/** `[[vk::ext_type_def(number, opcode)]]`. A call of the function gives the type its operands. */
export function defineNumberedType(c: Context, fn: UserFunction): void {
  const attribute = fn.attribute("vk::ext_type_def");
  if (!attribute) return;
  const type = inlineType(
    c,
    attributeInteger(c, attribute, 1),
    fn.parameters.length > 0 ? undefined : [],
  );
  addNeeds(c, type, fn.syntax.head.attributes);
  (c.numberedTypes ??= new Map()).set(attributeInteger(c, attribute), type);
}

const numberedType = (c: Context, [number]: readonly TemplateValue[]): HlslType =>
  c.numberedTypes?.get(number instanceof Typed ? Number(number.node.value) : NaN) ??
  c.fail("invalid-inline-spirv", "no [[vk::ext_type_def]] before here has this number");

const TYPES: Record<
  string,
  ((c: Context, args: readonly TemplateValue[]) => HlslType) | undefined
> = {
  "vk::SpirvType": (c, args) => spirvType(c, args, true),
  "vk::SpirvOpaqueType": (c, args) => spirvType(c, args, false),
  "vk::Literal": literalOperand,
  "vk::integral_constant": constantOperand,
  "vk::ext_type": numberedType,
  "vk::ext_result_id": (c, [type]) =>
    type instanceof HlslType ? type : c.fail("invalid-template-argument", "expected a type"),
};

/** In `namespace vk`, and in older code, these names come without their `vk::`. */
export function inlineTypeNamed(c: Context, name: NameSyntax): HlslType | undefined {
  const make = TYPES[`vk::${name.text}`];
  if (!make || (name.qualifier && name.qualifier.text !== "vk")) return undefined;
  const args = completedArguments(c, name);
  c.tree.position = name.position;
  return make(c, args);
}

export const isByReference = ({ syntax }: UserFunction, index: number): boolean =>
  findAttribute(syntax.parameters[index].attributes, "vk::ext_reference") !== undefined;

/** A value gets memory of its own. */
function pointerOperand(c: Context, arg: Typed, type: HlslType, steps: Steps): Expression {
  const { tree } = c;
  if (type.form === Form.Resource) return tree.address(redeem(c, settled(arg, type)));
  if (arg.ways?.address) return arg.ways.address();
  const base = baseOf(arg.node);
  const isInMemory =
    base.kind === Kind.Dereference ||
    (base.kind === Kind.Variable && base.variable?.role !== Role.Constant);
  const isWhole = arg.node.components.length <= 1 && isPlainPlace(c, arg);
  if (isInMemory && isWhole && arg.type.ir === type.ir) return tree.address(arg.node);
  if (arg.readOnly === undefined)
    c.fail("bad-argument", `this is no ${type.name} in memory, so it has no pointer`);
  const copy = c.temporary("argument", type.ir);
  steps.run(tree.assign(copy, coerce(c, arg, type)));
  return tree.address(copy);
}

function operandsFor(
  c: Context,
  fn: UserFunction,
  arg: Typed,
  index: number,
  steps: Steps,
): Expression[] {
  const type = fn.parameters[index];
  if (isByReference(fn, index) || fn.passing[index] !== Passing.In)
    return [pointerOperand(c, arg, type, steps)];
  if (type.form === Form.Resource) return [redeem(c, arg)];
  const value = coerce(c, arg, type);
  if (!findAttribute(fn.syntax.parameters[index].attributes, "vk::ext_literal")) return [value];
  return literalWords(c.tree, value).map((word) => c.tree.verbatim(word));
}

/** Undefined if the function is an ordinary one. */
export const inlineAttribute = (fn: UserFunction): Attribute | undefined =>
  fn.attribute("vk::ext_instruction") ?? fn.attribute("vk::ext_type_def");

export function callInline(
  c: Context,
  fn: UserFunction,
  attribute: Attribute,
  args: readonly Typed[],
): Typed {
  const { position } = c.tree;
  const { attributes } = fn.syntax.head;
  const declared = <T>(work: () => T): T => c.within(fn.scope, work, fn.horizon);
  const number = declared(() => attributeInteger(c, attribute));
  c.need(declared(() => needsOf(c, [...fn.prototype.head.attributes, ...attributes])));
  c.need(innermost(fn.result).needs ?? []);
  c.tree.position = position;
  if (attributes.some(isDecoration))
    c.fail("unsupported-feature", "only an entry point's result can be decorated");
  const steps = c.steps();
  const operands = args.flatMap((arg, i) => operandsFor(c, fn, arg, i, steps));
  if (attribute.name === "vk::ext_instruction") {
    const set = attribute.args.length > 1 ? attributeText(attribute, 1) : "";
    if (fn.result.holdsResources)
      c.fail("unsupported-feature", "an inline instruction cannot give a resource");
    const { kind, storage } = fn.result.ir;
    // Only a pointer that is an address may be kept in a variable or passed on.
    if (kind === TypeKind.Pointer && storage !== StorageClass.PhysicalStorageBuffer)
      c.needsOptimizer ||= c.isReachable;
    return new Typed(
      fn.result,
      steps.finish(inlineInstruction(c.tree, number, set, fn.result.ir, operands)),
    );
  }
  if (!operands.every((each) => each.verbatim ?? isConstantOrSpecialized(each)))
    c.fail("not-constant", "the operands of a type must be constants");
  const type = c.numberedTypes?.get(number);
  if (type)
    completeInlineType(
      c,
      type,
      operands.map((each) => lowerConstant(c.module, each.verbatim ? each : c.tree.folded(each))),
    );
  return c.effect();
}

/** `[[vk::ext_builtin_input]]` and its output. Each entry point that uses it gets the variable. */
export function builtInVariable(
  c: Context,
  { name, attributes }: Declarator,
  type: HlslType,
): (() => Typed) | undefined {
  const input = findAttribute(attributes, "vk::ext_builtin_input");
  const attribute = input ?? findAttribute(attributes, "vk::ext_builtin_output");
  if (!attribute) return undefined;
  const builtIn = attributeInteger(c, attribute);
  const needs = needsOf(c, attributes);
  return () => {
    c.need(needs);
    const variable = c.stage.varyings.builtIn(builtIn, type.ir, input ? INPUT : OUTPUT, name.text);
    annotate(c, attributes, variable);
    const node = c.tree.variable(variable);
    if (variable.type === type.ir) return placeOf(type, node, input && "it is an input");
    // A system value has declared it already, perhaps with another sign.
    if (
      !input ||
      !isScalarOrVector(type.ir) ||
      withScalar(variable.type, type.ir.scalar) !== type.ir
    )
      c.fail("type-mismatch", `'${name.text}' has another type than the same built-in elsewhere`);
    return new Typed(type, convert(c.tree, node, type.ir.scalar));
  };
}
