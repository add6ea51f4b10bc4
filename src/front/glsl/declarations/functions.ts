// Prototypes and definitions of functions.
import { fail } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import { type Type, VOID, withoutArrays } from "../../../ir/types.js";
import { LinkageType, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { Passing } from "../../shared/signatures.js";
import {
  Access,
  type Expression,
  type FunctionDefinition,
  Role,
  Variable,
} from "../../shared/tree.js";
import { exactOverload, hasUsableOverload } from "../builtins/table.js";
import { parseArraySuffix } from "../expressions/array-sizes.js";
import { checkArrayValue } from "../expressions/operators.js";
import { typeName } from "../language/type-names.js";
import { checkNotReserved, parseName } from "../state/names.js";
import type { Unit } from "../state/unit.js";
import { parseStatementsUntilBrace } from "../statements/index.js";
import {
  Binding,
  expandingBinding,
  Meaning,
  type Name,
  Search,
  type UserFunction,
  variableBinding,
} from "../syntax/binding.js";
import { Mark, Storage } from "../syntax/qualifier-words.js";
import { failRedefinition, GLOBAL_DEPTH } from "../syntax/scopes.js";
import {
  type Attribute,
  ENTRY_MODES,
  FUNCTION_HINTS,
  hintsOf,
  parseAttributes,
} from "./attributes.js";
import { accessFor, type Declarator, isObject, newVariable, requireSizes } from "./declarators.js";
import { bundle, dataOf, handlesOf, isMixed } from "./handles.js";
import { precisionOf } from "./precision.js";
import { parseQualifiers } from "./qualifiers.js";
import { parseTypeSpecifier } from "./types.js";

interface Parameter {
  readonly name: Name;
  readonly passing: Passing;
  readonly variable: Variable;
}

const PASSING: Partial<Record<Storage, Passing>> = {
  [Storage.Out]: Passing.Out,
  [Storage.InOut]: Passing.InOut,
};
const PARAMETER_STORAGE = [Storage.In, Storage.Out, Storage.InOut];
/** The `word` of a parameter that has no name. */
const UNNAMED = -1;

function parseParameter(unit: Unit): Parameter {
  const { cursor } = unit;
  const qualifiers = parseQualifiers(unit);
  if (unit.meaning() === Meaning.Struct) {
    fail("syntax-error", "a struct cannot be defined in a parameter", cursor.position);
  }
  const { position } = cursor;
  const base = parseTypeSpecifier(unit);
  const name = cursor.at(Token.Identifier)
    ? parseName(unit)
    : { text: "", word: UNNAMED, position };
  const type = parseArraySuffix(unit, base);
  checkNotReserved(unit, name);
  requireSizes(type, name);

  const element = withoutArrays(type);
  const isOpaque = type.holdsHandle && !isMixed(type);
  const passing = (!isObject(type) && PASSING[qualifiers.storage]) || Passing.In;
  const access = element.image?.storage ? Access.Any : accessFor(type);
  const marks = Mark.Precise | Mark.Uniformity | (passing === Passing.In ? Mark.Const : Mark.None);
  qualifiers.allowOnly("this parameter", marks, access, PARAMETER_STORAGE);
  qualifiers.layout.rejectRest("a parameter");
  if (passing !== Passing.In && type.holdsHandle) {
    fail("bad-qualifier", `${typeName(type)} cannot be an output parameter`, name.position);
  }

  const role = passing !== Passing.In || isOpaque ? Role.Reference : Role.Parameter;
  const variable = newVariable(unit, role, StorageClass.Function, { qualifiers, name, type });
  if (isOpaque) variable.access = qualifiers.access;
  else if (qualifiers.marks & Mark.Const) variable.access |= Access.ReadOnly;
  return { name, passing, variable };
}

function parseParameters(unit: Unit): Parameter[] {
  const { cursor } = unit;
  const parameters: Parameter[] = [];
  cursor.expect(Token.LeftParen);
  if (cursor.peek(1) === Token.RightParen && cursor.text === "void") cursor.advance();
  if (cursor.accept(Token.RightParen)) return parameters;
  do parameters.push(parseParameter(unit));
  while (cursor.accept(Token.Comma));
  cursor.expect(Token.RightParen);
  return parameters;
}

function checkAgainstBuiltIns(unit: Unit, name: Name, parameters: Parameter[]): void {
  const { language } = unit;
  if (!language.isEs) return;
  const variables = parameters.map(({ variable }) => variable);
  const isTaken =
    language.version === 100
      ? exactOverload(unit, name.text, variables)
      : hasUsableOverload(unit, name.text);
  if (isTaken) fail("redefinition", `'${name.text}' is a built-in function`, name.position);
}

function checkAgainstEarlier(
  { language }: Unit,
  earlier: UserFunction,
  later: UserFunction,
  position: Position,
): void {
  // Shadertoy declares `mainImage` before any `precision` statement, and browsers let that pass.
  const ignoresPrecision = language.dialect === "shadertoy";
  const sameQualifiers = later.parameterTraits.every(({ access, precision }, i) => {
    const traits = earlier.parameterTraits[i];
    const isSame = traits.access === access && (ignoresPrecision || traits.precision === precision);
    return isSame && earlier.passing[i] === later.passing[i];
  });
  if (sameQualifiers && earlier.result === later.result) return;
  const difference = sameQualifiers ? "another return type" : "other qualifiers";
  failRedefinition(
    `'${later.definition.name}' was declared with ${difference}`,
    position,
    earlier.definition.position,
  );
}

/** Gives the function that was declared earlier with these parameters, or else adds this one. */
function register(unit: Unit, name: Name, fn: UserFunction): UserFunction {
  const { scopes } = unit;
  const visible = scopes.lookUp(name.word).functions;
  const earlier = visible?.find(
    ({ parameters }) =>
      parameters.length === fn.parameters.length &&
      parameters.every((type, i) => type === fn.parameters[i]),
  );
  if (earlier) {
    checkAgainstEarlier(unit, earlier, fn, name.position);
    return earlier;
  }
  if (visible) {
    visible.push(fn);
  } else {
    // A prototype inside a function still names a global one.
    const binding = new Binding(Meaning.Functions, name.position);
    binding.functions = [fn];
    if (scopes.depth === GLOBAL_DEPTH) scopes.declare(name.word, binding);
    else scopes.declareOutermost(name.word, binding);
  }
  return fn;
}

function signatureOf(unit: Unit, header: Declarator, parameters: Parameter[]): UserFunction {
  const { qualifiers, name, type } = header;
  checkNotReserved(unit, name);
  qualifiers.allowOnlyMarks(
    "a function",
    Mark.Precise | Mark.Uniformity | (unit.language.isEs ? Mark.None : Mark.Const),
  );
  requireSizes(type, name);
  unit.tree.position = name.position;
  checkArrayValue(unit, type);
  if (type.holdsHandle)
    fail("bad-type", `a function cannot return ${typeName(type)}`, name.position);
  if (name.text === "main" && (type !== VOID || parameters.length > 0)) {
    fail("bad-entry-point", "'main' takes no parameters and returns void", name.position);
  }
  checkAgainstBuiltIns(unit, name, parameters);

  const definition: FunctionDefinition = {
    name: name.text,
    result: type,
    precision: precisionOf(unit, qualifiers.precision, type, name.position),
    isPrecise: (qualifiers.marks & Mark.Precise) !== 0,
    parameters: unit.isLibrary ? parameters.map(({ variable }) => variable) : [],
    body: [],
    position: name.position,
    control: 0,
  };
  return {
    definition,
    result: type,
    parameters: mapped(parameters, ({ variable }) => variable.type),
    passing: mapped(parameters, ({ passing }) => passing),
    parameterTraits: mapped(parameters, ({ variable }) => variable),
    isDefined: false,
    hasPrototype: false,
    calls: [],
    lastCaller: undefined,
    search: Search.Unseen,
    inline: undefined,
  };
}

/** A struct that holds handles is passed in parts. Adds those to `passed`. */
function bindMixedParameter(
  unit: Unit,
  { name, type, position }: Variable,
  passed: Variable[],
): Binding {
  const { tree, module } = unit;
  const part = (role: Role, path: string, partType: Type): Variable =>
    new Variable(role, name + path, partType, StorageClass.Function, position);
  const data = dataOf(module, type);
  const parts = [
    ...(data ? [part(Role.Parameter, "", data)] : []),
    ...handlesOf(unit, type).map((handle) => part(Role.Reference, handle.path, handle.type)),
  ];
  passed.push(...parts);
  const uses = (): Expression[] => parts.map((each) => tree.variable(each));
  return expandingBinding(() => bundle(tree, type, uses()), position);
}

/** Brings the parameters into scope, and gives the variables that really pass them. */
function bindParameters(unit: Unit, parameters: readonly Parameter[]): Variable[] {
  const passed: Variable[] = [];
  for (const { name, variable } of parameters) {
    const isWhole = !isMixed(variable.type);
    if (isWhole) passed.push(variable);
    const binding = isWhole
      ? variableBinding(variable)
      : bindMixedParameter(unit, variable, passed);
    if (name.word !== UNNAMED) unit.scopes.declare(name.word, binding);
  }
  return passed;
}

/** A smaller shader is lowered at its end, which spares the functions that nothing calls. */
const MAX_TOKENS_HELD_AS_TREES = 20_000;

/** Whether nothing later in the source can change what the function means. */
function isSettled(unit: Unit, { result, parameters, calls, inline }: UserFunction): boolean {
  const mayBeEntry = result === VOID && parameters.length === 0;
  const hasOpenTypes = unit.implicitArrays.exist || unit.looseUniforms.block !== undefined;
  if (mayBeEntry || inline || hasOpenTypes || unit.deferred.length > 0) return false;
  return unit.diagnostics.errorCount === 0 && calls.every(({ callee }) => callee.isDefined);
}

function parseBody(unit: Unit, fn: UserFunction, name: Name, parameters: Parameter[]): void {
  const { scopes, precisions, diagnostics, language } = unit;
  const { definition } = fn;
  if (fn.isDefined) {
    failRedefinition(`'${name.text}' has a body already`, name.position, definition.position);
  }
  fn.isDefined = true;
  if (unit.isLibrary) definition.linkage = LinkageType.Export;
  definition.position = name.position;
  unit.functions.push(fn);

  const state = { fn, loopDepth: 0, switchDepth: 0, statementNesting: 0, hasReturn: false };
  const errorCount = diagnostics.errorCount;
  scopes.enter();
  definition.parameters = bindParameters(unit, parameters);
  if (diagnostics.observer?.isSettled(name.position)) {
    unit.cursor.skipBraces();
    return scopes.leave();
  }
  // Only in ESSL 1.00 can a local hide a parameter.
  const hasOwnScope = language.version === 100;
  if (hasOwnScope) scopes.enter();
  unit.current = state;
  try {
    parseStatementsUntilBrace(unit, definition.body);
  } finally {
    unit.current = undefined;
  }
  if (hasOwnScope) scopes.leave();
  scopes.leave();
  unit.precisions = precisions;
  if (fn.result !== VOID && !state.hasReturn && diagnostics.errorCount === errorCount) {
    const message = `'${name.text}' must return ${typeName(fn.result)}`;
    diagnostics.error("missing-return", message, name.position);
  }
  if (unit.cursor.count > MAX_TOKENS_HELD_AS_TREES && isSettled(unit, fn)) {
    unit.lowering.lowerEarly(definition, unit.globals);
  }
}

function applyAttributes(unit: Unit, fn: UserFunction, attributes: readonly Attribute[]): void {
  if (attributes.length === 0) return;
  const hints = attributes.filter(({ name }) => {
    const mode = ENTRY_MODES.get(name);
    if (mode !== undefined) unit.stageLayout.addMode(mode);
    return mode === undefined;
  });
  fn.definition.control = hintsOf(unit, hints, FUNCTION_HINTS)[0] ?? fn.definition.control;
}

/** The cursor is at the `(` after the name. `header` has the return type. */
export function parseFunction(unit: Unit, header: Declarator, leading: readonly Attribute[]): void {
  const { cursor, language } = unit;
  const { name } = header;
  if (unit.current) language.require("110", "a prototype inside a function", name.position);
  const parameters = parseParameters(unit);
  const fn = register(unit, name, signatureOf(unit, header, parameters));
  unit.diagnostics.observer?.declared(name.text, name.position, fn);
  unit.hooks?.prototype(unit, fn, header.qualifiers);
  applyAttributes(unit, fn, leading);
  applyAttributes(unit, fn, parseAttributes(unit));
  if (!unit.current && cursor.at(Token.LeftBrace)) return parseBody(unit, fn, name, parameters);

  cursor.expect(Token.Semicolon);
  if (fn.hasPrototype && language.version === 100) {
    fail("redefinition", `ESSL 1.00 allows one prototype of '${name.text}'`, name.position);
  }
  fn.hasPrototype = true;
}
