// Variables that the shader owns: locals, statics, group-shared memory and constants.
import { mapped } from "../../../base/lists.js";
import { decorate } from "../../../ir/annotations.js";
import { BOOL } from "../../../ir/types.js";
import {
  Decoration,
  MemoryModel,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { IMPOSSIBLE } from "../../shared/overloads.js";
import {
  Access,
  type Expression,
  Role,
  StatementKind,
  Trait,
  type Variable,
} from "../../shared/tree.js";
import type { Context, Frame } from "../state/context.js";
import { Entity, type Meaning, Scope, ValueMeaning } from "../state/scope.js";
import { WORKGROUP_STAGES } from "../state/stage.js";
import { IS_CONST, placeOf, settled, Typed } from "../state/typed.js";
import { Form, type HlslType, isArray, isResources } from "../state/types.js";
import {
  type Attribute,
  type Declarator,
  type ExpressionSyntax,
  findAttribute,
  Modifier,
  Syntax,
} from "../syntax/ast.js";
import { coerce } from "../values/conversions.js";
import { conversionCost } from "../values/costs.js";
import { fromItems, sizeOfAll } from "../values/regroup.js";
import { resourceBinding } from "../values/tickets.js";
import { attributeInteger } from "./attributes.js";
import { expression } from "./expressions.js";
import { declareExternal } from "./externals.js";
import { initialValue, listItems } from "./initializers.js";
import { annotate, builtInVariable, needsOf } from "./inline-spirv.js";
import { scopeNamed } from "./names.js";
import { postpone, unlessTooEarly } from "./postponed.js";
import { addField } from "./structs.js";

const fixedMeaning = (value: Typed): Meaning => new ValueMeaning(() => value);

function meaningOf(
  c: Context,
  variable: Variable,
  type: HlslType,
  modifiers: Modifier,
): ValueMeaning {
  const readOnly = modifiers & Modifier.Const ? IS_CONST : undefined;
  if (modifiers & Modifier.Precise) c.usesPrecise = variable.isPrecise = true;
  return new ValueMeaning(() => placeOf(type, c.tree.variable(variable), readOnly));
}

/** The initializer, not yet converted. A list also settles the size of an array that has none. */
function initializerOf(c: Context, { initializer }: Declarator, type: HlslType): Typed | undefined {
  if (!initializer) return undefined;
  if (initializer.kind !== Syntax.List) return expression(c, initializer);
  const items = listItems(c, initializer);
  if (type.form === Form.Array && type.count === 0) {
    type = c.types.array(type.element, Math.ceil(sizeOfAll(c, items) / type.element.size) || 1);
  }
  return new Typed(type, fromItems(c, items, type));
}

function completeType(c: Context, type: HlslType, initializer: Typed | undefined): HlslType {
  if (type.form === Form.Array && type.count === 0) {
    if (initializer && isArray(initializer.type) && initializer.type.count > 0) {
      return c.types.array(type.element, initializer.type.count);
    }
    c.fail("invalid-array", "this array needs a size or an initializer");
  }
  if (type.form === Form.Other || !type.isComplete) {
    c.fail("invalid-variable", `a variable cannot have the type ${type.name}`);
  }
  return type;
}

function declareLocal(c: Context, variable: Variable, initializer: Expression | undefined): void {
  const { position } = variable;
  // In DXC's SPIR-V, a variable that a loop does not initialize keeps its value from the last trip.
  const lasts = !initializer && c.frame?.loops && !c.options.keepsConstants;
  const block = lasts ? (c.frame as Frame).hoisted : c.block;
  block.push({ kind: StatementKind.Declare, variable, initializer, position });
}

/** A resource variable that is never assigned to again is only another name for its initializer. */
function aliasOf(
  c: Context,
  name: string,
  type: HlslType,
  value: Typed,
  modifiers: Modifier,
): Meaning | undefined {
  const isStatic = (modifiers & Modifier.Static) !== 0;
  const assigned = isStatic || !c.frame ? c.everAssigned : c.frame.fn.syntax.assigned;
  // What assigns to the name of a constant means another variable.
  const isAssigned = !(modifiers & Modifier.Const) && assigned.has(name);
  if (c.hasResourceOutputs || isAssigned || conversionCost(c.types, value, type) >= IMPOSSIBLE)
    return undefined;
  const binding = resourceBinding(c, settled(value, type));
  if (!binding || (isStatic && binding.carried.some((index) => index.value === undefined)))
    return undefined;
  const uses = mapped(binding.carried, (index) => {
    if (index.value !== undefined) return index;
    const variable = c.variable(Role.Local, `${name}Index`, c.types.uint);
    declareLocal(c, variable, index);
    return c.tree.variable(variable);
  });
  return new ValueMeaning(() => binding.rebuild(uses));
}

/** Runs the initializer of a static local the first time that control reaches it. */
function initializeOnce(c: Context, variable: Variable, value: Expression): void {
  const { tree } = c;
  const flags = ((c.frame as Frame).fn.initialized ??= new Map<Variable, Variable>());
  let flag = flags.get(variable);
  if (!flag) {
    flags.set(variable, (flag = c.global(`${variable.name}IsSet`, BOOL, StorageClass.Private)));
    flag.initializer = tree.constant(BOOL, false);
  }
  const isSet = tree.variable(flag);
  c.onlyIf(tree.operation(Op.LogicalNot, BOOL, [isSet]), () => {
    c.evaluate(tree.assign(tree.variable(variable), value));
    c.evaluate(tree.assign(isSet, tree.constant(BOOL, true)));
  });
}

/** All instances of a function share its static locals. */
function staticVariable(c: Context, declarator: Declarator, type: HlslType): Variable {
  const statics = c.frame && (c.frame.fn.statics ??= new Map<Declarator, Variable>());
  let variable = statics?.get(declarator);
  if (variable) return variable;
  // Its initializer may have to run.
  if (!c.frame) c.options.reuse?.distrust(declarator.name.position);
  variable = c.variable(Role.Global, declarator.name.text, type, StorageClass.Private);
  statics?.set(declarator, variable);
  c.globals.push(variable);
  return variable;
}

function zeroed(c: Context, variable: Variable): Variable {
  const { type } = variable;
  if (!type.holdsHandle) variable.initializer = c.tree.verbatim(c.module.null(type));
  return variable;
}

function initializeStatic(c: Context, variable: Variable, value: Expression | undefined): void {
  const { tree } = c;
  if (!value) zeroed(c, variable);
  else if (value.value !== undefined) variable.initializer = tree.folded(value);
  else if (c.frame) initializeOnce(c, variable, value);
  else c.evaluate(tree.assign(tree.variable(variable), value));
}

/** A name is in scope in its own initializer, so such a variable gets its memory first. */
function earlyVariable(
  c: Context,
  declarator: Declarator,
  declared: HlslType,
  modifiers: Modifier,
): Variable {
  const { text, position } = declarator.name;
  const type = completeType(c, declared, undefined);
  if (c.scope.parent?.find(text, c.horizon)?.meaning.kind === Entity.Value)
    c.warn(
      "own-initializer",
      `in its initializer, '${text}' is itself, and not the outer '${text}'`,
    );
  const isStatic = (modifiers & Modifier.Static) !== 0;
  const variable = isStatic
    ? zeroed(c, staticVariable(c, declarator, type))
    : c.variable(Role.Local, text, type);
  if (!isStatic) declareLocal(c, variable, undefined);
  c.scope = new Scope(c.scope);
  c.declare(text, position, meaningOf(c, variable, type, modifiers));
  return variable;
}

function postponedVariable(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
  early: Variable | undefined,
): Meaning {
  const { tree } = c;
  tree.position = declarator.name.position;
  if (type.form === Form.Array && type.count === 0)
    c.fail(
      "unsupported-feature",
      "an array needs a size if its initializer calls a function that is not yet defined",
    );
  const variable =
    early ?? zeroed(c, staticVariable(c, declarator, completeType(c, type, undefined)));
  postpone(c, () => {
    const value = initialValue(c, declarator.initializer as ExpressionSyntax, type);
    c.evaluate(tree.assign(tree.variable(variable), value));
  });
  return meaningOf(c, variable, type, modifiers);
}

function ownVariable(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
): Meaning {
  if (!declarator.namesItself) return initialized(c, declarator, type, modifiers, undefined);
  return c.within(c.scope, () =>
    initialized(c, declarator, type, modifiers, earlyVariable(c, declarator, type, modifiers)),
  );
}

function initialized(
  c: Context,
  declarator: Declarator,
  declared: HlslType,
  modifiers: Modifier,
  early: Variable | undefined,
): Meaning {
  const { text, position } = declarator.name;
  const given = c.frame
    ? initializerOf(c, declarator, declared)
    : unlessTooEarly(c, () => initializerOf(c, declarator, declared));
  if (declarator.initializer && !given)
    return postponedVariable(c, declarator, declared, modifiers, early);
  const isStatic = (modifiers & Modifier.Static) !== 0;
  if (declared === c.types.string && (!given || given.type === declared)) {
    return fixedMeaning(given ?? new Typed(declared, c.tree.sequence([])));
  }
  const mayAlias = given !== undefined && isResources(declared);
  c.heedsAssignments ||= mayAlias && isStatic && !(modifiers & Modifier.Const);
  const alias = mayAlias && aliasOf(c, text, declared, given, modifiers);
  if (alias) return alias;

  const type = completeType(c, declared, given);
  if (given && type.form === Form.RayQuery)
    c.fail("unsupported-feature", "a RayQuery cannot be copied");
  const value = given && coerce(c, given, type);
  c.tree.position = position;
  if (modifiers & Modifier.Const && value?.value !== undefined && !type.holdsResources) {
    const constant = c.variable(Role.Constant, text, type);
    constant.value = value.value;
    if (c.frame) declareLocal(c, constant, value);
    return meaningOf(c, constant, type, modifiers);
  }
  if (modifiers & Modifier.Const && value && value.traits & Trait.Specialized) {
    return fixedMeaning(placeOf(type, value, IS_CONST));
  }
  if (modifiers & Modifier.Const && !value && !isStatic)
    c.warn("uninitialized", `const '${text}' never gets a value`);
  const variable =
    early ?? (isStatic ? staticVariable(c, declarator, type) : c.variable(Role.Local, text, type));
  annotate(c, declarator.attributes, variable);
  if (isStatic) initializeStatic(c, variable, value);
  else if (early && value) c.evaluate(c.tree.assign(c.tree.variable(early), value));
  else declareLocal(c, variable, value);
  return meaningOf(c, variable, type, modifiers);
}

function groupShared(
  c: Context,
  { name, initializer, attributes }: Declarator,
  declared: HlslType,
  modifiers: Modifier,
): Meaning {
  if (c.frame) c.fail("invalid-modifier", "a local variable cannot be groupshared");
  if (initializer)
    c.warn("ignored-initializer", "the initializer of a groupshared variable is ignored");
  const type = completeType(c, declared, undefined);
  const variable = c.variable(Role.Global, name.text, type, StorageClass.Workgroup);
  if (c.module.memoryModel === MemoryModel.Vulkan) variable.access = Access.WorkgroupCoherent;
  annotate(c, attributes, variable);
  c.globals.push(variable);
  const { use } = meaningOf(c, variable, type, modifiers);

  return new ValueMeaning(() => {
    c.stage.expect(WORKGROUP_STAGES);
    return use();
  });
}

/** `[[vk::ext_storage_class]]`. SPIR-V has such variables only outside functions. */
function variableIn(
  c: Context,
  storage: StorageClass,
  declarator: Declarator,
  declared: HlslType,
  modifiers: Modifier,
): Meaning {
  const { attributes, initializer } = declarator;
  const type = completeType(c, declared, undefined);
  const needs = needsOf(c, attributes);
  const variable = staticVariable(c, declarator, type);
  variable.storage = storage;
  variable.storedType = c.layouts.pointee(type.ir, storage);
  annotate(c, attributes, variable);
  if (initializer)
    c.evaluate(c.tree.assign(c.tree.variable(variable), initialValue(c, initializer, type)));
  const { use } = meaningOf(c, variable, type, modifiers);
  const isVarying = storage === StorageClass.Input || storage === StorageClass.Output;
  return new ValueMeaning(() => {
    c.need(needs);
    if (isVarying && !c.stage.varyings.all.includes(variable)) c.stage.varyings.all.push(variable);
    return use();
  });
}

/** Undefined unless inline SPIR-V says where the variable is. */
function inlineVariable(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
): Meaning | undefined {
  const { attributes } = declarator;
  if (attributes.length === 0) return undefined;
  const builtIn = builtInVariable(c, declarator, type);
  if (builtIn) return new ValueMeaning(builtIn);
  const attribute = findAttribute(attributes, "vk::ext_storage_class");
  const storage = attribute ? attributeInteger(c, attribute) : StorageClass.Function;
  if (storage !== StorageClass.Function && storage !== StorageClass.UniformConstant)
    return variableIn(c, storage, declarator, type, modifiers);
  c.need(needsOf(c, attributes));
  return undefined;
}

function specialization(
  c: Context,
  { name, initializer }: Declarator,
  type: HlslType,
  id: Attribute,
): Meaning {
  const { module } = c;
  if (type.form !== Form.Scalar || c.frame || !initializer) {
    c.fail("invalid-attribute", "a specialization constant is a global scalar with an initializer");
  }
  const { value } = initialValue(c, initializer, type);
  if (value === undefined)
    c.fail("not-constant", `the default of '${name.text}' must be a constant`);
  const constant = module.create(Op.SpecConstant, type.ir, [], name.position);
  constant.name = name.text;
  constant.value = value;
  decorate(constant, Decoration.SpecId, attributeInteger(c, id));
  module.specializations.push(constant);
  c.options.reuse?.distrust(name.position);
  const variable = c.variable(Role.Constant, name.text, type);
  variable.lowered = constant;
  return meaningOf(c, variable, type, Modifier.Const);
}

/** A static member that has no initializer yet, and gets its memory only if it is used so. */
function promisedMember(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
): Meaning {
  let meaning: ValueMeaning | undefined;
  return new ValueMeaning(() => {
    meaning ??= meaningOf(c, zeroed(c, staticVariable(c, declarator, type)), type, modifiers);
    return meaning.use();
  });
}

/** `int S::count = 1;` */
function defineMember(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
): void {
  const { qualifier, text, position } = declarator.name;
  const scope = qualifier && scopeNamed(c, qualifier);
  if (scope?.own(text)?.meaning.kind !== Entity.Value) {
    c.fail("undeclared-identifier", `'${qualifier?.text}' has no static member '${text}'`);
  }
  if (!declarator.initializer) return;
  const meaning = c.within(scope.reopened(c.scope), () =>
    ownVariable(c, declarator, type, modifiers | Modifier.Static),
  );
  scope.set(text, meaning, position);
}

export function declareVariable(
  c: Context,
  declarator: Declarator,
  type: HlslType,
  modifiers: Modifier,
): void {
  const { name, attributes, initializer } = declarator;
  const { owner } = c.scope;
  const id = findAttribute(attributes, "vk::constant_id");
  if (modifiers & (Modifier.In | Modifier.Out))
    c.fail("invalid-modifier", "only a parameter can be in or out");
  if (modifiers & Modifier.Uniform && c.frame)
    c.fail("invalid-modifier", "a local variable cannot be uniform");
  if (name.qualifier) return defineMember(c, declarator, type, modifiers);
  if (owner && !(modifiers & Modifier.Static)) {
    if (initializer) c.fail("invalid-member", "a member cannot have an initializer");
    return addField(c, owner, name.text, type, name.position, declarator);
  }
  let meaning = inlineVariable(c, declarator, type, modifiers);
  if (meaning) return c.declare(name.text, name.position, meaning);
  if (id) meaning = specialization(c, declarator, type, id);
  else if (modifiers & Modifier.GroupShared) meaning = groupShared(c, declarator, type, modifiers);
  else if (owner && !initializer) meaning = promisedMember(c, declarator, type, modifiers);
  else if (c.frame || modifiers & Modifier.Static || type === c.types.string) {
    meaning = ownVariable(c, declarator, type, modifiers);
  } else if (c.scope.isInTemplate)
    meaning = ownVariable(c, declarator, type, modifiers | Modifier.Static);
  else meaning = new ValueMeaning(declareExternal(c, declarator, type));
  c.declare(name.text, name.position, meaning);
}
