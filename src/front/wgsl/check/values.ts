// Declarations of values and variables, in functions and at module scope.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { decorate } from "../../../ir/annotations.js";
import { Member, structOf, type Type, TypeKind } from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  type Expression,
  isSelection,
  Kind,
  Role,
  type Statement,
  StatementKind,
  Variable,
} from "../../shared/tree.js";
import { Syntax, type ValueDeclaration } from "../syntax/ast.js";
import { isAbstract } from "../types/abstract.js";
import { isBuffer } from "../types/buffers.js";
import { typeName } from "../types/index.js";
import { isHostShared, isStorage, Space, SPACES } from "../types/spaces.js";
import { textureOf } from "../types/textures.js";
import { checkStoreType } from "./address-spaces.js";
import { attributeNamed, checkAttributes, integerArgument, Site } from "./attributes.js";
import { wordsOf } from "./buffers.js";
import type { Checker } from "./checker.js";
import { coerce, concretized, constantVariable } from "./conversions.js";
import { checkValue } from "./expressions.js";
import { type Binding, Meaning, Operand, Phase } from "./model.js";
import { checkSpace, checkType } from "./type-expressions.js";

export const isHandleType = ({ kind }: Type): boolean =>
  kind === TypeKind.Image || kind === TypeKind.Sampler;

/** A declaration's type, and its initializer as that type. It must be known by the phase `latest`. */
export function checkInitializer(
  cx: Checker,
  { kind, name, position, type: typeTerm, initializer: term }: ValueDeclaration,
  latest: Phase,
): { type: Type; initializer: Operand | undefined } {
  const declared = typeTerm && checkType(cx, typeTerm);
  if (!term) {
    if (!declared)
      fail("invalid-declaration", `'${name}' needs a type or an initializer`, position);
    return { type: declared, initializer: undefined };
  }
  let initializer = checkValue(cx, term);
  if (initializer.phase > latest) {
    const allowed = latest === Phase.Const ? "a constant" : "a constant or an override";
    const hint = cx.fn ? "use 'let' for a value that is computed as the shader runs" : undefined;
    const message = `the initializer of '${name}' must be ${allowed} expression`;
    fail("not-constant", message, initializer.position, { hint });
  }
  if (!declared) {
    if (kind !== Syntax.Const) initializer = concretized(cx, initializer);
  } else if (declared !== initializer.type) {
    const node = coerce(cx, initializer, declared, `the initializer of '${name}'`);
    initializer = new Operand(declared, node, initializer.phase, initializer.position);
  }
  return { type: initializer.type, initializer };
}

export function checkConst(cx: Checker, binding: Binding, syntax: ValueDeclaration): void {
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Const);
  const { node } = initializer as Operand;
  binding.type = type;
  if (isAbstract(type)) binding.expression = cx.tree.folded(node);
  else binding.variable = constantVariable(binding, type, node.value);
  binding.meaning = Meaning.Const;
}

function declareLocal(
  name: string,
  type: Type,
  initializer: Expression | undefined,
  position: Position,
  out: Statement[],
): Variable {
  const variable = new Variable(Role.Local, name, type, StorageClass.Function, position);
  out.push({ kind: StatementKind.Declare, variable, initializer, position });
  return variable;
}

/** Whether it only names a `let` or a parameter that is passed by value. */
function isImmutable(cx: Checker, { kind, variable }: Expression): boolean {
  if (kind !== Kind.Variable || !variable) return false;
  const binding = cx.lookUp(variable.name);
  return binding?.variable === variable && !binding.root;
}

/** The same place, with each index computed here and now. */
function pinned(cx: Checker, place: Expression, binding: Binding, out: Statement[]): Expression {
  if (!isSelection(place)) return place;
  const whole = pinned(cx, place.operands[0], binding, out);
  const tree = cx.at(place.position);
  if (place.kind === Kind.Member) {
    return whole === place.operands[0] ? place : tree.member(whole, place.member);
  }
  const [, index] = place.operands;
  if (index.value !== undefined || isImmutable(cx, index)) return tree.index(whole, index);
  const held = declareLocal(`${binding.name}_index`, index.type, index, binding.position, out);
  return tree.index(whole, tree.variable(held));
}

/** A pointer or a handle is not stored: its name stands for the place or the variable itself. */
export function checkLet(
  cx: Checker,
  binding: Binding,
  syntax: ValueDeclaration,
  out: Statement[],
): void {
  const { name, position } = binding;
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Runtime);
  const { node, root } = initializer as Operand;
  binding.type = type;
  if (type.kind === TypeKind.Pointer) {
    binding.expression = pinned(cx, node, binding, out);
    binding.root = root;
  } else if (isHandleType(type)) {
    cx.needFeature("texture_and_sampler_let", `a 'let' of ${typeName(type)}`, position);
    binding.expression = node;
  } else {
    binding.variable = declareLocal(name, type, node, position, out);
  }
  binding.meaning = Meaning.Let;
}

function declaredSpace(cx: Checker, { templates }: ValueDeclaration): Space | undefined {
  if (templates.length > 2) {
    fail(
      "invalid-declaration",
      "'var' takes an address space and an access mode, and no more",
      templates[2].position,
    );
  }
  return templates.length > 0 ? checkSpace(cx, templates[0], templates[1]) : undefined;
}

function bindVariable(binding: Binding, type: Type, space: Space, variable: Variable): void {
  binding.type = type;
  binding.space = space;
  binding.variable = variable;
  binding.root = binding;
  binding.meaning = Meaning.Var;
}

export function checkLocalVar(
  cx: Checker,
  binding: Binding,
  syntax: ValueDeclaration,
  out: Statement[],
  isInLoop: boolean,
): void {
  const { name, position } = binding;
  if ((declaredSpace(cx, syntax) ?? Space.Function) !== Space.Function) {
    const message = "a variable in a function must be in the 'function' address space";
    fail("invalid-declaration", message, syntax.templates[0].position);
  }
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Runtime);
  checkStoreType(cx, type, Space.Function, syntax.type?.position ?? position);
  // Dawn zeroes a variable in a loop only once, so there the zero is always spelled out.
  const node =
    initializer?.node ?? (isInLoop ? cx.at(position).verbatim(cx.module.null(type)) : undefined);
  bindVariable(binding, type, Space.Function, declareLocal(name, type, node, position, out));
}

const wrapped = (type: Type, position: Position): Type =>
  structOf("", [new Member("", type, position)]);

/** What the host sees is a block in the IR. What is no struct is the only member of a nameless one. */
function makeBlock(cx: Checker, binding: Binding, variable: Variable): void {
  const { position } = binding;
  const isWrapped = variable.type.kind !== TypeKind.Struct;
  if (isWrapped) variable.type = wrapped(variable.type, position);
  variable.storedType = cx.types.block(variable.type, binding.space);
  if (isWrapped) binding.expression = cx.at(position).member(cx.tree.variable(variable), 0);
}

function declareBuffer(cx: Checker, binding: Binding): void {
  const { type, space, position } = binding;
  const words = wordsOf(cx, type, space, position);
  const stored = isHostShared(space) ? cx.types.block(wrapped(words, position), space) : words;
  cx.bufferWords.set(binding, stored);
  cx.needsTracing = true;
}

function bindResource(
  cx: Checker,
  binding: Binding,
  { attributes }: ValueDeclaration,
  variable: Variable,
): void {
  const { name, type, space, position } = binding;
  const group = attributeNamed(attributes, "group");
  const slot = attributeNamed(attributes, "binding");
  if (!group || !slot) {
    fail(
      "invalid-declaration",
      `the resource '${name}' needs both '@group' and '@binding'`,
      position,
    );
  }
  binding.slot = { group: integerArgument(cx, group), binding: integerArgument(cx, slot) };
  decorate(variable, Decoration.DescriptorSet, binding.slot.group);
  decorate(variable, Decoration.Binding, binding.slot.binding);

  const texture = textureOf(type);
  if (!isStorage(space) && !texture?.shape.storage) return;
  const isWritable = texture ? texture.isWritable : space === Space.Storage;
  const isReadable = texture?.isReadable ?? true;
  if (!isWritable) decorate(variable, Decoration.NonWritable);
  if (!isReadable) decorate(variable, Decoration.NonReadable);
  // What one invocation writes before a barrier, the rest of its workgroup reads after it.
  if (isWritable && isReadable && !cx.settings.staysWgsl) decorate(variable, Decoration.Coherent);
}

export function checkGlobalVar(cx: Checker, binding: Binding, syntax: ValueDeclaration): void {
  const { name, position } = binding;
  const space = declaredSpace(cx, syntax) ?? Space.Handle;
  const isResource = space === Space.Uniform || space >= Space.ReadOnlyStorage;
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Override);
  if (space === Space.Handle && !isHandleType(type)) {
    const hint = "write var<private>, var<workgroup>, var<uniform> or var<storage>";
    fail("invalid-declaration", `'${name}' needs an address space`, position, { hint });
  }
  if (space === Space.Function) {
    fail("invalid-declaration", "only a function can have a variable in 'function'", position);
  }
  const owner = `a variable in '${SPACES[space].name}'`;
  checkAttributes(syntax.attributes, isResource ? Site.Resource : Site.Nowhere, owner);
  if (initializer && space !== Space.Private) {
    fail("invalid-declaration", `${owner} cannot have an initializer`, initializer.position);
  }
  checkStoreType(cx, type, space, syntax.type?.position ?? position);

  const variable = new Variable(
    Role.Global,
    name,
    cx.types.erased(type),
    SPACES[space].storage,
    position,
  );
  variable.initializer = initializer?.node;
  binding.type = type;
  binding.space = space;
  if (isResource) bindResource(cx, binding, syntax, variable);
  if (isBuffer(type)) declareBuffer(cx, binding);
  else if (isHostShared(space)) makeBlock(cx, binding, variable);
  bindVariable(binding, type, space, variable);
}
