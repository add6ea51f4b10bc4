// The form in which a family of extensions is written, and what the families share.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import {
  type Annotated,
  type Annotation,
  type Label,
  undecorate,
} from "../../../ir/annotations.js";
import { foreignType } from "../../../ir/declared-types.js";
import { Flag, Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { BOOL, containsType, type Type, TypeKind, U32 } from "../../../ir/types.js";
import { utf8Bytes } from "../../../spirv/binary/strings.js";
import {
  type Capability,
  Decoration,
  Op,
  type StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { precedenceOf, Token } from "../../preprocess/tokens.js";
import { inlineInstruction } from "../../shared/inline-spirv.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import {
  type Emitter,
  type Expression,
  isConstantOrSpecialized,
  Kind,
  Trait,
} from "../../shared/tree.js";
import type { Build } from "../builtins/row.js";
import { enterExpression, parseOperators, parseUnary } from "../expressions/parser.js";
import { pragmaText } from "../language/directives.js";
import { typeName } from "../language/type-names.js";
import type { ExtensionRows, Hooks } from "../state/extensions.js";
import type { Unit } from "../state/unit.js";
import type { ArraySizeRow } from "./vertex-arrays.js";

/**
 * What SPIR-V must declare and its writer cannot tell from the instructions: for a shader that asks
 * for the extension, and has a word that matches.
 */
export type Need = readonly [extension: string, words: RegExp, ...needs: (Capability | string)[]];

/** A layout qualifier that is a decoration, with its value if the layout table gives it one. */
export type LayoutDecoration = readonly [name: string, Decoration, on: StorageClass];

export interface Family extends Partial<ExtensionRows>, Partial<Hooks> {
  readonly needs?: readonly Need[];
  readonly arraySizes?: readonly ArraySizeRow[];
  readonly decorations?: readonly LayoutDecoration[];
}

/** Whether any `#extension` line enables it, wherever that stands. */
export const asksFor = ({ directives }: Unit, extension: string): boolean =>
  directives.some(
    ({ name, operands }) =>
      name === "extension" &&
      operands[0]?.text === `GL_${extension}` &&
      operands[2]?.text !== "disable",
  );

export const hasPragma = ({ directives }: Unit, text: string): boolean =>
  directives.some((directive) => pragmaText(directive) === text);

export function addNeeds({ module }: Unit, needs: readonly (Capability | string)[]): void {
  for (const need of needs) {
    if (typeof need === "string") module.extensions.add(need);
    else module.capabilities.add(need);
  }
}

/** The instruction of an extended set that has this number. */
export const extended =
  (set: string, number: number): Build =>
  ({ tree, result, args }) =>
    inlineInstruction(tree, number, set, result, args);

/** Reads `<...>` after a keyword. `parse` reads one parameter, and is given its index. */
export function parseTypeParameters(unit: Unit, parse: (index: number) => void): void {
  const { cursor } = unit;
  const { position } = unit.tree;
  let index = 0;
  enterExpression(unit);
  cursor.expect(Token.Less);
  do parse(index++);
  while (cursor.accept(Token.Comma));
  cursor.expect(Token.Greater);
  unit.expressionNesting--;
  unit.tree.position = position;
}

/** A constant, or a specialization constant, in which a `>` ends the list. */
export function parseTypeConstant(unit: Unit): Expression {
  const value = parseOperators(unit, parseUnary(unit), precedenceOf(Token.Plus));
  if (isConstantOrSpecialized(value) && (value.type.kind === TypeKind.Int || value.type === BOOL))
    return value;
  return fail("not-constant", "a type's parameter must be a constant integer", value.position);
}

/** As a type's operand. Equal numbers give one instruction, whatever their types were. */
export function typeConstant({ module }: Unit, parameter: Expression, type = U32): Instruction {
  const { value, position } = parameter;
  if (
    (parameter.type === BOOL) !== (type === BOOL) ||
    Number(value) < 0 ||
    (value === undefined && parameter.type.width !== type.width)
  )
    fail("type-mismatch", `this parameter must be a ${typeName(type)}`, position);
  if (value === undefined) return lowerConstant(module, parameter);
  return module.constant(type, type === BOOL ? value : Number(value) >>> 0);
}

function operandText({ op, type, name, value }: Instruction): string {
  if (op === Ir.TypeOperand) return typeName(type);
  return op === Op.Constant || op === Ir.Literal ? String(value) : name || "...";
}

/** A type that the IR knows only by its declaration. `keyword` is for its name in messages. */
export function declaredType(
  { module }: Unit,
  keyword: string,
  op: Op,
  operands: Instruction[],
): Type {
  const type = foreignType(module, op, operands);
  type.name ||= `${keyword}<${operands.map(operandText).join(", ")}>`;
  return type;
}

export const opcodeOfType = ({ definition }: Type): Opcode | undefined => definition?.op;

/** The structs that stand for something which has no layout in memory. */
export const unstorableTypes = /* @__PURE__ */ new WeakSet<Type>();

/** For the type of a block. */
export function checkStorable(type: Type, position: Position): void {
  containsType(type, (part) => {
    if (part.kind === TypeKind.Foreign ? part.size > 0 : !unstorableTypes.has(part)) return false;
    return fail("bad-type", `a block cannot hold ${typeName(part)}`, position);
  });
}

/** A node that writes its own instructions. It is never folded, and is taken to have effects. */
export function emitted(
  tree: TreeBuilder,
  type: Type,
  operands: readonly Expression[],
  emit: Emitter,
): Expression {
  const node = tree.runtime(Kind.Emitted, type, operands);
  node.detail = emit;
  node.traits |= Trait.HasEffects;
  return node;
}

/** The value, with decorations on the instruction that computes it, or else on a copy. */
export function annotated(
  tree: TreeBuilder,
  value: Expression,
  annotations: readonly Annotation[],
): Expression {
  if (isConstantOrSpecialized(value)) return value;
  return emitted(tree, value.type, [value], (builder, [given]) => {
    const isOwn = value.kind !== Kind.Variable && builder.block.at(-1) === given;
    const result = isOwn ? given : builder.emit(Op.CopyObject, given.type, [given]);
    annotate(result, annotations);
    return result;
  });
}

/** The IR has flags for three decorations of an instruction. */
const FLAGS: Partial<Record<Label, Flag>> = {
  [Decoration.RelaxedPrecision]: Flag.Relaxed,
  [Decoration.NoContraction]: Flag.Precise,
  [Decoration.NonUniform]: Flag.NonUniform,
};

/** Each replaces any decoration of its kind. */
export function annotate(target: Annotated, annotations: readonly Annotation[]): void {
  for (const annotation of annotations) {
    const flag = FLAGS[annotation.decoration];
    undecorate(target, annotation.decoration);
    if (flag && target instanceof Instruction) target.flags |= flag;
    else target.annotations = [...target.annotations, annotation];
  }
}

/** In UTF-8, with at least one zero at the end. */
export function stringWords(text: string): number[] {
  const bytes = utf8Bytes(text);
  const words = new Array<number>((bytes.length >> 2) + 1).fill(0);
  bytes.forEach((byte, i) => (words[i >> 2] += byte * 256 ** (i & 3)));
  return words;
}
