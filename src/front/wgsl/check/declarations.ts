// Declarations at module scope, and what those in functions share with them.
import { fail } from "../../../base/diagnostics.js";
import type { Type } from "../../../ir/types.js";
import { Role, Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { type Binding, Meaning, Operand, Phase } from "../state/model.js";
import { type Declaration, Syntax, type ValueDeclaration } from "../syntax/ast.js";
import { isAbstract } from "../types/abstract.js";
import { isBuffer } from "../types/buffers.js";
import { isHandleType } from "../types/index.js";
import { isHostShared, Space, SPACES } from "../types/spaces.js";
import { checkStoreType } from "../values/address-spaces.js";
import { coerce, concretized, constantVariable } from "../values/index.js";
import { declareOverride } from "../values/overrides.js";
import { bindResource, bindVariable, declareBuffer, makeBlock } from "../values/variables.js";
import { checkId, checkSlot } from "./attribute-values.js";
import { checkAttributes, Site } from "./attributes.js";
import { checkValue } from "./expressions.js";
import { checkSignature } from "./signatures.js";
import { checkStruct } from "./structs.js";
import { checkSpace, checkType } from "./type-expressions.js";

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

function checkOverride(cx: Checker, binding: Binding, syntax: ValueDeclaration): void {
  const id = checkId(cx, binding, syntax);
  const { type, initializer } = checkInitializer(cx, syntax, Phase.Override);
  declareOverride(cx, binding, id, type, initializer);
}

export function declaredSpace(cx: Checker, { templates }: ValueDeclaration): Space | undefined {
  if (templates.length > 2) {
    fail(
      "invalid-declaration",
      "'var' takes an address space and an access mode, and no more",
      templates[2].position,
    );
  }
  return templates.length > 0 ? checkSpace(cx, templates[0], templates[1]) : undefined;
}

function checkGlobalVar(cx: Checker, binding: Binding, syntax: ValueDeclaration): void {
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
  // An initializer that cannot be evaluated is an error only if the variable is used.
  if (!cx.postponed.has(binding)) variable.initializer = initializer?.node;
  binding.type = type;
  binding.space = space;
  if (isResource) bindResource(cx, binding, variable, checkSlot(cx, syntax));
  if (isBuffer(type)) declareBuffer(cx, binding);
  else if (isHostShared(space)) makeBlock(cx, binding, variable);
  bindVariable(binding, type, space, variable);
}

/** A function's body is checked later. */
export function checkDeclaration(cx: Checker, binding: Binding): void {
  const syntax = binding.declaration as Declaration;
  switch (syntax.kind) {
    case Syntax.Alias:
    case Syntax.Struct:
      binding.type =
        syntax.kind === Syntax.Alias ? checkType(cx, syntax.type) : checkStruct(cx, syntax);
      binding.meaning = Meaning.Type;
      return;
    case Syntax.Function:
      binding.fn = checkSignature(cx, syntax);
      binding.meaning = Meaning.Function;
      return;
    case Syntax.Override:
      return checkOverride(cx, binding, syntax);
    case Syntax.Var:
      return checkGlobalVar(cx, binding, syntax);
    default:
      return checkConst(cx, binding, syntax);
  }
}
