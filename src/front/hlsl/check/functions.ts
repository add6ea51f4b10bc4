// The user's functions. A body is checked when it is first called, and again for each other set of
// arguments that it knows by name: see `Binding`.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import { Role, Variable } from "../../shared/tree.js";
import { type Context, type Frame, UNDEFINED_FUNCTION } from "../state/context.js";
import { Entity, Overloads, Scope, ValueMeaning } from "../state/scope.js";
import { type Binding, IS_CONST, placeOf, type Typed } from "../state/typed.js";
import { Form, type HlslType, isResources } from "../state/types.js";
import { Definition, Instance, UserFunction } from "../state/user-function.js";
import { type Declarator, type FunctionSyntax, Modifier, type NameSyntax } from "../syntax/ast.js";
import { OBJECT_KINDS } from "../syntax/objects.js";
import { checkAttributes } from "./attributes.js";
import { noteDependence } from "./dependence.js";
import { annotate, defineNumberedType, isDecoration, needsOf } from "./inline-spirv.js";
import { scopeNamed } from "./names.js";
import { checkBody } from "./statements.js";
import { declaredType } from "./type-names.js";

const MAX_CALL_DEPTH = 256;
const MAX_INSTANCES = 50_000;

export function newFunction(
  c: Context,
  syntax: FunctionSyntax,
  owner: HlslType | undefined,
): UserFunction {
  const { scope, horizonHere } = c;
  const order = owner ? 0 : c.declarationCount;
  const result = declaredType(c, syntax.head);
  const parameters = mapped(syntax.parameters, (parameter) => parameterType(c, parameter));
  const fn = new UserFunction(syntax, result, parameters, owner, scope, order, horizonHere);
  c.hasResourceOutputs ||= parameters.some(
    (type, i) =>
      fn.passing[i] !== Passing.In &&
      isResources(type) &&
      syntax.assigned.has(syntax.parameters[i].name.text),
  );
  return fn;
}

function parameterType(c: Context, parameter: Declarator): HlslType {
  c.tree.position = parameter.name.position;
  checkAttributes(c, parameter.attributes);
  const type = declaredType(c, parameter);
  if (type.isInterface)
    c.fail("invalid-parameter", `a parameter cannot be the interface ${type.name}`);
  if (type.form === Form.Array && type.count === 0 && isResources(type)) return tableOf(c, type);
  if (type.form === Form.Other || (type.form === Form.Array && type.count === 0)) {
    fail(
      "invalid-parameter",
      `a parameter cannot have the type ${type.name}`,
      parameter.name.position,
    );
  }
  return type;
}

/** The descriptor array that has the shape of an array of resources. */
export function tableOf(c: Context, type: HlslType): HlslType {
  if (type.form !== Form.Array) return type;
  return c.types.array(tableOf(c, type.element), type.count, Form.Table);
}

export function overloadsIn(c: Context, scope: Scope, { text, position }: NameSyntax): Overloads {
  const earlier = scope.own(text)?.meaning;
  if (earlier?.kind === Entity.Functions) return earlier;
  const set = new Overloads(scope.owner !== undefined, c.types.convertsStructs);
  c.declare(text, position, set, scope);
  return set;
}

/** A prototype in a body brings in a function of the namespace, wherever that is defined. */
function declareOuter(c: Context, { text, position }: NameSyntax): void {
  const outer = c.scope.parent?.find(text, Infinity)?.meaning;
  if (outer?.kind !== Entity.Functions) return;
  c.scope.set(text, outer, position);
  for (const fn of outer.overloads) fn.order = Math.min(fn.order, c.horizon);
}

/** A specialization of a template's method takes the place of the body that it has. */
export function declareFunction(
  c: Context,
  syntax: FunctionSyntax,
  isSpecialization = false,
): void {
  const { name, attributes } = syntax.head;
  if (c.scope === c.globalScope && OBJECT_KINDS().get(name.text)?.name === name.text)
    fail("redeclaration", `'${name.text}' is a type of HLSL's`, name.position);
  if (c.frame && syntax.body && !c.scope.owner) {
    fail("nested-function", "a function cannot be defined inside another", name.position);
  }
  checkAttributes(c, attributes);
  const isLocal = c.frame !== undefined && !c.scope.owner;
  const scope = (name.qualifier && scopeNamed(c, name.qualifier)) ?? c.scope;
  if (isLocal) return declareOuter(c, name);
  const { overloads, signatures } = overloadsIn(c, scope, name);
  c.declarationCount++;
  const outer = c.scope;
  if (scope !== outer) c.scope = scope.reopened(outer);
  let fn: UserFunction;
  try {
    fn = newFunction(c, syntax, scope.owner);
  } finally {
    c.scope = outer;
  }
  const earlier = signatures.withSignatureOf(fn);
  if (!earlier) {
    if (name.qualifier && scope.owner) {
      fail(
        "undeclared-identifier",
        `${scope.owner.name} declares no '${fn.describe()}'`,
        name.position,
      );
    }
    overloads.push(fn);
    defineNumberedType(c, fn);
    if (!scope.isInTemplate) c.userFunctions.push(fn);
    return;
  }
  redeclare(earlier, fn, isSpecialization);
}

function redeclare(earlier: UserFunction, fn: UserFunction, isSpecialization: boolean): void {
  const { syntax } = fn;
  const { name } = syntax.head;
  const refuse = (problem: string): never =>
    fail("redeclaration", `'${fn.name}' ${problem}`, name.position, {
      notes: [{ message: "the earlier declaration is here", position: earlier.syntax.position }],
    });
  if (earlier.result !== fn.result) refuse(`was declared to return ${earlier.result.name}`);
  if (earlier.passing.join() !== fn.passing.join())
    refuse("was declared with other in and out parameters");
  if (syntax.body && earlier.syntax.body && !isSpecialization) refuse("is already defined");
  if (syntax.body) earlier.define(fn);
}

/** Gives the variables that stand for a bound argument's carried values, and its meaning. */
function bound(c: Context, name: string, binding: Binding, into: Variable[]): () => Typed {
  const variables = binding.carried.map(
    ({ type }) =>
      new Variable(Role.Parameter, `${name}Index`, type, StorageClass.Function, c.tree.position),
  );
  into.push(...variables);
  return () => binding.rebuild(variables.map((variable) => c.tree.variable(variable)));
}

function declareParameters(
  c: Context,
  fn: UserFunction,
  { definition, variables }: Instance,
  bindings: readonly (Binding | undefined)[],
): void {
  fn.syntax.parameters.forEach((parameter, i) => {
    const { name } = parameter;
    const { modifiers } = parameter.type;
    const type = fn.parameters[i];
    const binding = bindings[i];
    c.tree.position = name.position;
    let use: () => Typed;
    if (binding) {
      use = bound(c, name.text, binding, definition.parameters);
    } else {
      const role = fn.passing[i] === Passing.In ? Role.Parameter : Role.Reference;
      const variable = c.variable(role, name.text || "unused", type);
      if (modifiers & Modifier.Precise) c.usesPrecise = variable.isPrecise = true;
      if (c.callDepth > 1) annotate(c, parameter.attributes, variable);
      definition.parameters.push(variable);
      if (type.form === Form.Struct) variables[i] = variable;
      const readOnly = modifiers & Modifier.Const ? IS_CONST : undefined;
      use = () => placeOf(type, c.tree.variable(variable), readOnly);
    }
    try {
      c.declare(name.text, name.position, new ValueMeaning(use));
      noteDependence(c, parameter);
    } catch (caught) {
      c.recover(caught);
    }
  });
}

function checkInstance(
  c: Context,
  fn: UserFunction,
  instance: Instance,
  bindings: readonly (Binding | undefined)[],
  selfBinding: Binding | undefined,
): void {
  const { definition } = instance;
  const { self } = fn;
  const frame: Frame = (c.frame = {
    fn,
    self: undefined,
    hoisted: [],
    loops: 0,
    switches: 0,
    returns: false,
  });
  c.scope = new Scope(fn.scope);
  c.block = definition.body;
  c.horizon = fn.horizon;
  c.tree.position = definition.position;
  const variable = self && !selfBinding ? c.variable(Role.Parameter, "self", self) : undefined;
  if (selfBinding) frame.self = bound(c, "self", selfBinding, definition.parameters);
  if (self && variable) {
    definition.parameters.push(variable);
    const selfPlace = (): Typed => placeOf(self, c.tree.variable(variable));
    frame.self = selfPlace;
  }
  declareParameters(c, fn, instance, bindings);
  checkBody(c, fn);
  if (frame.hoisted.length > 0) definition.body = [...frame.hoisted, ...definition.body];
  // Only a method that changes its object needs a pointer to it.
  if (variable?.isWritten) {
    variable.role = Role.Reference;
    instance.changesSelf = true;
  }
}

function obeyAttributes(c: Context, { syntax, scope, horizon }: UserFunction): void {
  const { attributes } = syntax.head;
  c.need(c.within(scope, () => needsOf(c, attributes), horizon));
  if (c.callDepth > 0 && attributes.some(isDecoration))
    fail("unsupported-feature", "only an entry point's result can be decorated", syntax.position);
}

export function instanceFor(
  c: Context,
  fn: UserFunction,
  bindings: readonly (Binding | undefined)[] = [],
  selfBinding?: Binding,
): Instance {
  const isBound = selfBinding !== undefined || bindings.some((binding) => binding);
  const key = isBound
    ? mapped([selfBinding, ...bindings], (binding) => binding?.key).join(";")
    : "";
  let instance = isBound ? fn.boundInstances?.get(key) : fn.plainInstance;
  if (fn.isBeingChecked) {
    c.fail("recursion", `'${fn.name}' calls itself, and HLSL has no recursion`);
  }
  if (instance && (!instance.stage || instance.stage === c.stage)) return instance;

  const { head, body } = fn.syntax;
  if (!body && c.isReachable && !c.options.isLibrary)
    c.fail(UNDEFINED_FUNCTION, `'${fn.name}' is declared, but never defined`);
  if (head.attributes.length > 0) obeyAttributes(c, fn);
  if (c.callDepth >= MAX_CALL_DEPTH) {
    c.fail("limit-exceeded", `calls are nested more than ${MAX_CALL_DEPTH} deep`);
  }
  if (c.definitions.length >= MAX_INSTANCES) {
    c.fail("limit-exceeded", `the shader needs more than ${MAX_INSTANCES} functions`);
  }
  const definition = new Definition(fn);
  c.usesPrecise ||= definition.isPrecise;
  instance = new Instance(definition);
  if (isBound) (fn.boundInstances ??= new Map()).set(key, instance);
  else fn.plainInstance = instance;

  const { scope, block, frame, horizon, isDead, stageUses } = c;
  c.isDead = false;
  const caller = c.tree.position;
  c.callDepth++;
  fn.isBeingChecked = true;
  try {
    checkInstance(c, fn, instance, bindings, selfBinding);
  } catch (caught) {
    // A postponed initializer will ask for it again.
    if (isBound) fn.boundInstances?.delete(key);
    else fn.plainInstance = undefined;
    throw caught;
  } finally {
    c.callDepth--;
    c.scope = scope;
    c.block = block;
    c.frame = frame;
    c.horizon = horizon;
    c.isDead = isDead;
    c.tree.position = caller;
    fn.isBeingChecked = false;
  }
  if (c.stageUses !== stageUses) instance.stage = c.stage;
  // What no entry point calls was checked only for its errors, so its tree can die young.
  if (!c.isReachable) definition.body.length = 0;
  c.definitions.push(definition);
  return instance;
}
