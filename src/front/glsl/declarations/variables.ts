// Constants, locals and plain globals: the variables that no other stage or program sees.
import { fail } from "../../../base/diagnostics.js";
import { decorate } from "../../../ir/annotations.js";
import { isScalar, type Type } from "../../../ir/types.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import {
  Access,
  type Expression,
  isConstantOrSpecialized,
  Kind,
  Role,
  type Statement,
  StatementKind,
  Trait,
  Variable,
} from "../../shared/tree.js";
import { declareBuiltInVariable } from "../builtins/variables.js";
import { PACK_420 } from "../language/features.js";
import { parseName } from "../state/names.js";
import { isVaryingStorage } from "../state/shader.js";
import type { Unit } from "../state/unit.js";
import { type Name, variableBinding } from "../syntax/binding.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { LayoutQualifier, Qualifiers } from "../syntax/qualifiers.js";
import {
  accessFor,
  addGlobal,
  bindVariable,
  type Declarator,
  isObject,
  newVariable,
  requireData,
  requireSizes,
} from "./declarators.js";
import { parseInitializer, zeroOf } from "./initializers.js";

/** The name is not yet in scope in its own initializer. */
function parseOptionalInitializer(unit: Unit, declarator: Declarator): Expression | undefined {
  const { name, type } = declarator;
  if (isObject(type)) return undefined;
  requireData(declarator);
  if (unit.cursor.accept(Token.Equal)) return parseInitializer(unit, type);
  if (declarator.qualifiers.marks & Mark.Const) {
    fail("bad-initializer", `the constant '${name.text}' needs a value`, name.position);
  }
  return undefined;
}

/** WebGL promises that a variable without an initializer starts as zero. */
export const defaultValue = (unit: Unit, type: Type): Expression | undefined =>
  unit.language.isWebGl ? zeroOf(unit, type) : undefined;

function constantVariable(unit: Unit, declarator: Declarator, value: Expression): Variable {
  const { module } = unit;
  const typed = { qualifiers: declarator.qualifiers, name: declarator.name, type: value.type };
  const constant = newVariable(unit, Role.Constant, StorageClass.Private, typed);
  constant.value = value.value;
  if (value.value !== undefined) return constant;
  const specialized = (constant.lowered = lowerConstant(module, value));
  if (!specialized.name) {
    specialized.name = constant.name;
    // A function's own is written only if that function is.
    if (!unit.current) module.specializations.push(specialized);
  }
  return constant;
}

export function declareLocal(unit: Unit, declarator: Declarator, out: Statement[]): Variable {
  const { qualifiers, name } = declarator;
  qualifiers.allowOnlyMarks(
    "a local variable",
    Mark.Const | Mark.Precise | Mark.Uniformity,
    accessFor(declarator.type),
  );
  const given = parseOptionalInitializer(unit, declarator);
  const type = given?.type ?? declarator.type;
  requireSizes(type, name);
  const isConst = (qualifiers.marks & Mark.Const) !== 0;

  let variable: Variable;
  if (given && isConst && isConstantOrSpecialized(given)) {
    variable = constantVariable(unit, declarator, given);
  } else {
    const typed = type === declarator.type ? declarator : { qualifiers, name, type };
    variable = newVariable(unit, Role.Local, StorageClass.Function, typed);
    if (isConst) {
      unit.language.require(PACK_420, "a const whose value is not constant", name.position);
      variable.access |= Access.ReadOnly;
    }
  }
  bindVariable(unit, name, variable);
  if (!variable.lowered) {
    const initializer = given ?? defaultValue(unit, type);
    out.push({ kind: StatementKind.Declare, position: name.position, variable, initializer });
  }
  return variable;
}

function specializationConstant(
  unit: Unit,
  declarator: Declarator,
  { type, value }: Expression,
  id: LayoutQualifier,
): Variable {
  const { module } = unit;
  const { name } = declarator;
  if (!isScalar(type) || value === undefined) {
    const message = "a specialization constant must be a scalar with a constant default";
    fail("bad-layout", message, name.position);
  }
  const earlier = unit.constantNames[id.value];
  if (earlier) fail("bad-layout", `'${earlier}' has constant_id ${id.value} already`, id.position);
  unit.constantNames[id.value] = name.text;
  const instruction = module.create(Op.SpecConstant, type, [], name.position);
  instruction.value = value;
  instruction.name = name.text;
  decorate(instruction, Decoration.SpecId, id.value);
  module.specializations.push(instruction);
  const constant = newVariable(unit, Role.Constant, StorageClass.Private, declarator);
  constant.lowered = instruction;
  return constant;
}

/** `layout(constant_id = 1) gl_MaxImageUnits;` */
export function specializeBuiltIn(unit: Unit, qualifiers: Qualifiers, id: LayoutQualifier): void {
  const name = parseName(unit);
  const value = declareBuiltInVariable(unit, name.text, name.position)?.expand?.();
  if (!value) fail("bad-layout", `'${name.text}' is no built-in constant`, name.position);
  const constant = specializationConstant(unit, { qualifiers, name, type: value.type }, value, id);
  unit.scopes.declareOutermost(name.word, variableBinding(constant));
  unit.cursor.expect(Token.Semicolon);
}

export function declareGlobalConstant(unit: Unit, declarator: Declarator): void {
  const { qualifiers, name } = declarator;
  const id = qualifiers.layout.take("constant_id");
  qualifiers.allowOnlyMarks("a constant", Mark.Const | Mark.Precise);
  const value = parseOptionalInitializer(unit, declarator);
  if (!value || !isConstantOrSpecialized(value)) {
    const mentionsSpecialized = value?.operands.some(({ traits }) => traits & Trait.Specialized);
    fail("not-constant", `the value of '${name.text}' must be constant`, name.position, {
      hint: mentionsSpecialized
        ? "only integer and logical operations on specialization constants are constant"
        : undefined,
    });
  }
  const constant = id
    ? specializationConstant(unit, declarator, value, id)
    : constantVariable(unit, declarator, value);
  bindVariable(unit, name, constant);
}

function readsOnlyGlobals({ traits, type, variable, operands }: Expression): boolean {
  if (traits & Trait.HasEffects || type.holdsHandle) return false;
  return !(variable && isVaryingStorage(variable.storage)) && operands.every(readsOnlyGlobals);
}

/** ESSL 1.00 asks for a constant too, but browsers take other globals and uniforms as well. */
function checkGlobalInitializer({ language }: Unit, value: Expression, name: Name): void {
  if (value.kind === Kind.Verbatim || isConstantOrSpecialized(value)) return;
  const isPlain = language.isWebGl ? readsOnlyGlobals(value) : !(value.traits & Trait.HasEffects);
  if (language.version === 100 && isPlain) return;
  const what = `a global initializer that is not constant`;
  language.require("110 EXT_shader_non_constant_global_initializers", what, name.position);
}

export function declarePrivate(unit: Unit, declarator: Declarator): void {
  const { qualifiers, name } = declarator;
  qualifiers.allowOnlyMarks(
    "a global variable",
    Mark.Precise | Mark.Uniformity,
    accessFor(declarator.type),
  );
  const given = parseOptionalInitializer(unit, declarator);
  const type = given?.type ?? declarator.type;
  const variable = newVariable(unit, Role.Global, StorageClass.Private, { qualifiers, name, type });
  bindVariable(unit, name, variable);
  if (given) checkGlobalInitializer(unit, given, name);
  addGlobal(unit, variable, name);
  variable.initializer = given ?? defaultValue(unit, type);
}
