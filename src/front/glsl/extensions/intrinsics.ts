// GL_EXT_spirv_intrinsics: instructions, types, storage classes, decorations and execution modes
// that a shader gives by their numbers. front/shared/inline-spirv.ts checks them against the grammar.
import { fail } from "../../../base/diagnostics.js";
import type { Annotation } from "../../../ir/annotations.js";
import { nativeType } from "../../../ir/declared-types.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { isSpecialization } from "../../../ir/traits.js";
import { Member, structOf, type Type, VOID } from "../../../ir/types.js";
import { Op, OperandKind, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../../spirv/grammar/grammar.js";
import { Token } from "../../preprocess/tokens.js";
import {
  checkOperands,
  inlineInstruction,
  literalWords,
  SIZE_MODES,
  typeEntry,
} from "../../shared/inline-spirv.js";
import { Passing } from "../../shared/signatures.js";
import { baseOf, type Expression, Kind, Role, Variable } from "../../shared/tree.js";
import { parseQualifiers } from "../declarations/qualifiers.js";
import { parseTypeSpecifier } from "../declarations/types.js";
import { callUserFunction } from "../expressions/calls.js";
import { convertImplicitly } from "../expressions/conversions.js";
import { parseConditional } from "../expressions/parser.js";
import { checkWritable } from "../expressions/places.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { INTRINSICS, WORKGROUP_STAGES } from "../language/features.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { type Call, Meaning, PARAMETERIZED, type UserFunction } from "../syntax/binding.js";
import { qualifierWord, Storage } from "../syntax/qualifier-words.js";
import type { Qualifiers } from "../syntax/qualifiers.js";
import { Arguments } from "./arguments.js";
import {
  addNeeds,
  annotate,
  annotated,
  declaredType,
  type Family,
  opcodeOfType,
} from "./family.js";
import {
  constantId,
  opcodeIn,
  parseEnumerant,
  parseList,
  parseLiteral,
  parseString,
  type Settings,
} from "./intrinsic-syntax.js";

const KEYWORDS = `spirv_instruction spirv_execution_mode spirv_execution_mode_id spirv_decorate spirv_decorate_id
  spirv_decorate_string spirv_storage_class spirv_by_reference spirv_literal spirv_id`;

type Operand = Annotation["operands"][number];

const instructions = new WeakMap<Qualifiers, Settings>();
const decorations = new WeakMap<Qualifiers, Annotation[]>();
const parameterWords = new WeakMap<Variable, "spirv_by_reference" | "spirv_literal">();
/** The operands of decorations that name a global, which has no instruction until the end. */
const namedGlobals = new WeakMap<Unit, (() => void)[]>();

const pointerPassers = /* @__PURE__ */ new WeakSet<Unit>();

/** Whether a function is passed a pointer that SPIR-V may not allow it: into a buffer, for one. */
export const passesPointers = (unit: Unit): boolean => pointerPassers.has(unit);

const isByReference = (parameter: Variable): boolean =>
  parameterWords.get(parameter) === "spirv_by_reference";

function checkEnumerant(
  unit: Unit,
  kind: OperandKind,
  number: number,
  operands: readonly Operand[],
): void {
  const asInstruction = (operand: Operand): { op: Opcode } =>
    typeof operand === "object" ? operand : { op: Ir.Literal };
  checkOperands(unit.tree, enumerantTable(kind).get(number), operands.map(asInstruction));
}

function parseDecoration(unit: Unit, keyword: string): Annotation {
  const globals = new Map<Operand, Variable>();
  const [decoration, operands] = parseEnumerant(unit, "decoration", (): Operand[] => {
    if (keyword.endsWith("_string")) return [parseString(unit)];
    if (!keyword.endsWith("_id")) return parseLiteral(unit).map(numberOf);
    const value = parseConditional(unit);
    if (value.kind !== Kind.Variable || value.variable?.role !== Role.Global)
      return [constantId(unit, value)];
    const standIn = unit.module.create(Op.Undef, VOID, [], value.position);
    globals.set(standIn, value.variable);
    return [standIn];
  });
  checkEnumerant(unit, OperandKind.Decoration, decoration, operands);
  const replace = (): void =>
    operands.forEach((operand, i) => (operands[i] = globals.get(operand)?.lowered ?? operand));
  if (globals.size > 0) namedGlobals.set(unit, [...(namedGlobals.get(unit) ?? []), replace]);
  return { decoration, operands };
}

function parseMode(unit: Unit, keyword: string): void {
  const { stageLayout, module, tree } = unit;
  const [mode, operands] = parseEnumerant(unit, "execution mode", () =>
    keyword.endsWith("_id") ? [constantId(unit, parseConditional(unit))] : parseLiteral(unit),
  );
  if (unit.current) fail("syntax-error", `${keyword} must be outside any function`, tree.position);
  checkEnumerant(unit, OperandKind.ExecutionMode, mode, operands);
  if (!SIZE_MODES.includes(mode)) return stageLayout.addMode(mode, operands);
  unit.language.require(WORKGROUP_STAGES, "a workgroup's size", tree.position);
  stageLayout.givenSize = operands.map((size) =>
    isSpecialization(size.op) ? size : module.uint(numberOf(size)),
  );
}

/** Those that GLSL has a word for are declared as that word would. */
const OWN_STORAGE: Partial<Record<StorageClass, Storage>> = {
  [StorageClass.UniformConstant]: Storage.Uniform,
  [StorageClass.Uniform]: Storage.Uniform,
  [StorageClass.StorageBuffer]: Storage.Buffer,
  [StorageClass.Input]: Storage.In,
  [StorageClass.Output]: Storage.Out,
  [StorageClass.Workgroup]: Storage.Shared,
  [StorageClass.Private]: Storage.None,
  [StorageClass.Function]: Storage.None,
};

/** Those that GLSL gives by a word and a layout qualifier. */
const BLOCK_STORAGE: Partial<Record<StorageClass, readonly [Storage, layout: string]>> = {
  [StorageClass.PushConstant]: [Storage.Uniform, "push_constant"],
  [StorageClass.ShaderRecordBufferKHR]: [Storage.Buffer, "shaderrecordext"],
};

function parseStorage(unit: Unit, qualifiers: Qualifiers): void {
  const [storage] = parseEnumerant(unit, "storage class", () => unit.cursor.unexpected("')'"));
  const { position } = unit.tree;
  const [own = OWN_STORAGE[storage as StorageClass], name] =
    BLOCK_STORAGE[storage as StorageClass] ?? [];
  const effect =
    own === undefined
      ? { exchange: { storage, stages: "", holdsHandles: true } }
      : { storage: own };
  qualifiers.add(qualifierWord(`spirv_storage_class(${storage})`, INTRINSICS, effect), position);
  if (name)
    qualifiers.layout.all = [
      ...qualifiers.layout.all,
      { name, value: 0, position, isTaken: false },
    ];
}

function parseTypeOperand(unit: Unit): Instruction[] {
  const { cursor, module } = unit;
  const meaning = unit.meaning();
  if (meaning === Meaning.Qualifier && cursor.text === "spirv_id") {
    cursor.advance();
    return [constantId(unit, parseConditional(unit))];
  }
  const isType = meaning === Meaning.Type || meaning === Meaning.UserType;
  const isConstructor = cursor.peek(1) === Token.LeftParen && cursor.text !== "spirv_type";
  return isType && !isConstructor
    ? [module.typeOperand(parseTypeSpecifier(unit))]
    : parseLiteral(unit);
}

function parseType(unit: Unit): Type {
  const { tree, module, catalog } = unit;
  const operands: Instruction[] = [];
  const settings = parseList(unit, () => operands.push(...parseTypeOperand(unit)));
  if (settings.set)
    fail(
      "unsupported-feature",
      "no extended set of instructions declares types",
      settings.position,
    );
  const op: Op = opcodeIn(settings);
  checkOperands(tree, typeEntry(tree, op), operands);
  addNeeds(unit, settings.needs);
  if (op === Op.TypeStruct)
    return structOf(
      "",
      operands.map(({ type }) => new Member("", type, settings.position)),
    );
  // A module may not declare a type twice.
  const known =
    nativeType(module, op, operands) ??
    catalog.rows?.types.find(([, , type]) => opcodeOfType(type) === op)?.[2];
  return known ?? declaredType(unit, `spirv_type(id = ${op})`, op, operands);
}

function pointerToArgument({ tree }: Unit, argument: Expression, type: Type): Expression {
  const { kind, variable } = baseOf(argument);
  const isPlace =
    kind === Kind.Dereference || (kind === Kind.Variable && variable?.role !== Role.Constant);
  if (isPlace && argument.components.length <= 1 && (argument.type === type || type.holdsHandle))
    return tree.address(argument);
  return fail(
    "bad-argument",
    `this must be a ${typeName(type)} in memory, since its pointer is passed`,
    argument.position,
  );
}

function operandsOf(
  unit: Unit,
  fn: UserFunction,
  argument: Expression,
  index: number,
): Expression[] {
  const { tree } = unit;
  if (isByReference(fn.parameterTraits[index]) || fn.passing[index] !== Passing.In) {
    if (fn.passing[index] !== Passing.In) checkWritable(unit, argument, argument.position);
    return [pointerToArgument(unit, argument, fn.parameters[index])];
  }
  const value = convertImplicitly(unit, argument, fn.parameters[index]);
  if (parameterWords.get(fn.parameterTraits[index]) !== "spirv_literal") return [value];
  tree.position = argument.position;
  return literalWords(tree, value).map((word) => tree.verbatim(word));
}

function callInstruction(
  unit: Unit,
  fn: UserFunction,
  settings: Settings,
  { args, position }: Call,
): Expression {
  const operands = args.flatMap((argument, i) => operandsOf(unit, fn, argument, i));
  addNeeds(unit, settings.needs);
  unit.tree.position = position;
  return inlineInstruction(unit.tree, opcodeIn(settings), settings.set, fn.result, operands);
}

/** The callee gets the pointers themselves, where an output parameter would get a copy. */
function callByReference(unit: Unit, fn: UserFunction, call: Call): Expression {
  fn.parameterTraits.forEach((parameter, i) => {
    if (isByReference(parameter)) pointerToArgument(unit, call.args[i], parameter.type);
  });

  if (fn.parameterTraits.some(isByReference)) pointerPassers.add(unit);
  return callUserFunction(unit, fn, call);
}

function inlineOf(unit: Unit, fn: UserFunction, qualifiers: Qualifiers): UserFunction["inline"] {
  const settings = instructions.get(qualifiers);
  const annotations = decorations.get(qualifiers);
  const plain = (call: Call): Expression =>
    settings ? callInstruction(unit, fn, settings, call) : callByReference(unit, fn, call);
  if (annotations && fn.result !== VOID)
    return (call) => annotated(unit.tree, plain(call), annotations);
  return settings || fn.parameterTraits.some(isByReference) ? plain : undefined;
}

export const intrinsics = (): Family => ({
  extensions: [[NOT_WEBGL, INTRINSICS]],
  types: [["spirv_type", INTRINSICS, PARAMETERIZED]],
  qualifiers: KEYWORDS.split(/\s+/).map((name) => qualifierWord(name, INTRINSICS)),

  type: (unit, keyword) => (keyword === "spirv_type" ? parseType(unit) : undefined),

  qualifier(unit, word, qualifiers) {
    if (word.startsWith("spirv_decorate")) {
      decorations.set(qualifiers, [
        ...(decorations.get(qualifiers) ?? []),
        parseDecoration(unit, word),
      ]);
    } else if (word.startsWith("spirv_execution_mode")) {
      parseMode(unit, word);
    } else if (word === "spirv_storage_class") {
      parseStorage(unit, qualifiers);
    } else if (word === "spirv_instruction") {
      const settings = parseList(unit, () => unit.cursor.unexpected("'id = ' and an opcode"));
      opcodeIn(settings);
      instructions.set(qualifiers, settings);
    }
  },

  qualify(_, target, qualifiers) {
    const annotations = decorations.get(qualifiers);
    if (annotations) annotate(target, annotations);
    const isParameter =
      target instanceof Variable &&
      (target.role === Role.Parameter || target.role === Role.Reference);
    for (const word of ["spirv_by_reference", "spirv_literal", "spirv_instruction"] as const) {
      if (!qualifiers.has(word)) continue;
      if (!isParameter || word === "spirv_instruction")
        fail("bad-qualifier", `'${word}' does not apply to this`, target.position);
      parameterWords.set(target, word);
      if (word === "spirv_by_reference") target.role = Role.Reference;
    }
    // A local has a decoration only if it has memory.
    if (annotations && target instanceof Variable) target.isWritten ||= target.role === Role.Local;
  },

  prototype(unit, fn, qualifiers) {
    const words = fn.parameterTraits.map((parameter) => parameterWords.get(parameter));
    const { name, position } = fn.definition;
    const isInstruction = instructions.has(qualifiers);
    if (words.includes("spirv_literal") && !isInstruction)
      fail(
        "bad-qualifier",
        "only a spirv_instruction can have a spirv_literal parameter",
        position,
      );
    if (isInstruction && unit.cursor.at(Token.LeftBrace))
      fail("bad-qualifier", `'${name}' is an instruction, so it cannot have a body`, position);
    fn.inline ??= inlineOf(unit, fn, qualifiers);
  },

  primary(unit) {
    const { cursor, tree } = unit;
    if (unit.meaning() !== Meaning.Qualifier || !cursor.text.startsWith("spirv_decorate"))
      return undefined;
    const { position } = cursor;
    const annotations = decorations.get(parseQualifiers(unit)) as Annotation[];
    const args = new Arguments(unit, "spirv_decorate", position);
    args.expect(1);
    return annotated(tree, args.value(0), annotations);
  },

  lowered(unit) {
    for (const replace of namedGlobals.get(unit) ?? []) replace();
  },
});
