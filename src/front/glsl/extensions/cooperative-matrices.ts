// Matrices that the invocations of a subgroup or workgroup hold together: KHR's, NV's first version,
// and what NV's second adds to KHR's, but for its tensor addressing.
import { fail } from "../../../base/diagnostics.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import {
  BOOL,
  containsType,
  floatType,
  I32,
  intType,
  isScalar,
  isScalarOrVector,
  type Type,
  TypeKind,
  U32,
  VOID,
} from "../../../ir/types.js";
import {
  Capability,
  CooperativeMatrixOperands,
  CooperativeMatrixReduce,
  MemoryModel,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, Variable } from "../../shared/tree.js";
import { parseTypeSpecifier } from "../declarations/types.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { PARAMETERIZED, type UserFunction } from "../syntax/binding.js";
import { accessing, type Arguments, special } from "./arguments.js";
import {
  atRunTime,
  constructAlike,
  containerOf,
  converted,
  isContainer,
  isCooperativeMatrix,
  shapeOf,
} from "./containers.js";
import {
  asksFor,
  type Family,
  opcodeOfType,
  parseTypeConstant,
  parseTypeParameters,
  typeConstant,
} from "./family.js";

const KHR = "KHR_cooperative_matrix";
const NV = "NV_cooperative_matrix";
const NV_INTEGER = "NV_integer_cooperative_matrix";
export const NV_2 = "NV_cooperative_matrix2";

const enum Use {
  A,
  B,
  Accumulator,
}

/** The operands of a matrix's type, after the type of its numbers. */
const enum Part {
  Scope,
  Rows,
  Columns,
  Use,
}

/** NV's types give the bits of their numbers, and the keyword says of what kind those are. */
function elementOfNv(unit: Unit, keyword: string): Type {
  const { value, position } = parseTypeConstant(unit);
  const bits = Number(value);
  const isFloat = keyword[0] === "f";
  if (![isFloat ? 16 : 8, 16, 32, 64].includes(bits))
    fail("bad-type", `${keyword} cannot have numbers of this size`, position);
  return isFloat ? floatType(bits) : intType(bits, keyword[0] === "i");
}

/** The first parameter of a container's type. */
export function parseElement(unit: Unit, takesBool = false): Type {
  const { position } = unit.cursor;
  const element = parseTypeSpecifier(unit);
  if (isScalar(element) && (takesBool || element !== BOOL)) return element;
  return fail("bad-type", `the components cannot be ${typeName(element)}`, position);
}

const MATRIX_SCOPES = [Scope.Subgroup, Scope.Workgroup];

function parseMatrix(unit: Unit, keyword: string): Type {
  const isKhr = keyword === "coopmat";
  const shape: Instruction[] = [];
  let element = VOID;
  parseTypeParameters(unit, (index) => {
    if (index > 0) shape.push(typeConstant(unit, parseTypeConstant(unit)));
    else element = isKhr ? parseElement(unit) : elementOfNv(unit, keyword);
  });
  const { position } = unit.tree;
  if (shape.length !== (isKhr ? 4 : 3)) {
    const wanted = isKhr
      ? "a type, a scope, rows, columns and a use"
      : "bits, a scope, rows and columns";
    fail("bad-type", `${keyword} takes ${wanted}`, position);
  }
  if (isKhr && shape[Part.Use].op === Op.Constant && numberOf(shape[Part.Use]) > Use.Accumulator)
    fail(
      "bad-type",
      "a matrix's use is gl_MatrixUseA, gl_MatrixUseB or gl_MatrixUseAccumulator",
      position,
    );
  const scope = shape[Part.Scope];
  if (scope.op === Op.Constant && !MATRIX_SCOPES.includes(numberOf(scope)))
    fail("bad-type", "a matrix's scope is gl_ScopeSubgroup or gl_ScopeWorkgroup", position);
  if (!isKhr) unit.module.capabilities.add(Capability.CooperativeMatrixNV);
  return containerOf(
    unit,
    keyword,
    isKhr ? Op.TypeCooperativeMatrixKHR : Op.TypeCooperativeMatrixNV,
    element,
    shape,
  );
}

/** What is specialized may turn out to be anything. */
const mayEqual = (a: Instruction, b: Instruction): boolean =>
  a === b || a.op !== Op.Constant || b.op !== Op.Constant;

function hasUse({ module }: Unit, { type }: Expression, use: Use): boolean {
  return mayEqual(shapeOf(type)[Part.Use], module.uint(use));
}

const agree = (a: Expression, part: Part, b: Expression, other = part): boolean =>
  mayEqual(shapeOf(a.type)[part], shapeOf(b.type)[other]);

export const matrixAt = (args: Arguments, index: number): Expression =>
  args.typed(index, "a coopmat", Op.TypeCooperativeMatrixKHR);

const nvMatrixAt = (args: Arguments, index: number): Expression =>
  args.typed(index, "a cooperative matrix of NV's", Op.TypeCooperativeMatrixNV);

function loadOrStore(op: Op, isNv: boolean, isStore: boolean): (args: Arguments) => Expression {
  return (args) => {
    const { tree } = args;
    args.expect(5);
    const matrix = (isNv ? nvMatrixAt : matrixAt)(args, 0);
    const first = args.elementOfMemory(1, isStore);
    if (!isScalarOrVector(first.type) || first.type.scalar === BOOL)
      args.refuse(1, "an array of numbers or of vectors");
    const values = [args.integer(3), args.constant(4, isNv ? BOOL : I32)];
    const inOrder = ([stride, layout]: Instruction[]): Instruction[] =>
      isNv ? [stride, layout] : [layout, stride];
    if (!isStore)
      return args.output(
        accessing(tree, op, matrix.type, first, values, (pointer, access, rest) => [
          pointer,
          ...inOrder(rest),
          ...access,
        ]),
      );
    return tree.bind(matrix, (stored) =>
      accessing(
        tree,
        op,
        VOID,
        first,
        [stored, ...values],
        (pointer, access, [object, ...rest]) => [pointer, object, ...inOrder(rest), ...access],
      ),
    );
  };
}

function checkProduct(args: Arguments, [a, b, c]: readonly Expression[]): void {
  const fits =
    agree(a, Part.Scope, b) &&
    agree(a, Part.Scope, c) &&
    agree(a, Part.Rows, c) &&
    agree(b, Part.Columns, c) &&
    agree(a, Part.Columns, b, Part.Rows);
  if (!fits)
    fail(
      "bad-argument",
      `the matrices of ${args.name} must be MxK, KxN and MxN, in one scope`,
      args.position,
    );
}

export const isSignedInteger = ({ kind, signed }: Type): boolean => kind === TypeKind.Int && signed;

const USE_NAMES = ["gl_MatrixUseA", "gl_MatrixUseB", "gl_MatrixUseAccumulator"];

function matrixFor(args: Arguments, index: number, use: Use): Expression {
  const matrix = matrixAt(args, index);
  return hasUse(args.unit, matrix, use)
    ? matrix
    : args.refuse(index, `a coopmat with ${USE_NAMES[use]}`);
}

function multiplyAdd(args: Arguments): Expression {
  const { tree } = args;
  args.expect(3, 4);
  const operands = [Use.A, Use.B, Use.Accumulator].map((use, i) => matrixFor(args, i, use));
  checkProduct(args, operands);
  const { type } = operands[2];
  let mask = args.count > 3 ? args.number(3) : 0;
  if (mask >= CooperativeMatrixOperands.SaturatingAccumulationKHR * 2)
    args.refuse(3, "0 or gl_MatrixOperandsSaturatingAccumulation");
  // The four lowest bits say which of the operands and the result are signed.
  [...operands, operands[2]].forEach((matrix, i) => {
    if (isSignedInteger(matrix.type.element)) mask |= 1 << i;
  });
  return atRunTime(
    tree.operation(
      Op.CooperativeMatrixMulAddKHR,
      type,
      mask ? [...operands, tree.literal(mask)] : operands,
    ),
  );
}

function multiplyAddNv(args: Arguments): Expression {
  args.expect(3);
  const operands = args.all.map((_, i) => nvMatrixAt(args, i));
  checkProduct(args, operands);
  return atRunTime(args.tree.operation(Op.CooperativeMatrixMulAddNV, operands[2].type, operands));
}

export const hasSignature = (
  fn: UserFunction,
  result: Type,
  parameters: readonly Type[],
): boolean =>
  fn.result === result &&
  fn.parameters.length === parameters.length &&
  parameters.every((type, i) => type === fn.parameters[i]);

function callback(
  args: Arguments,
  index: number,
  result: Type,
  parameters: readonly Type[],
): Expression {
  const what = `${typeName(result)} f(${parameters.map(typeName).join(", ")})`;
  return args.function(index, what, (fn) => hasSignature(fn, result, parameters));
}

function reduce(args: Arguments): Expression {
  const { tree } = args;
  args.expect(4);
  const [result, matrix] = [0, 1].map((i) => matrixFor(args, i, Use.Accumulator));
  const { element } = matrix.type;
  const mask = args.number(2);
  if (mask < 1 || mask > CooperativeMatrixReduce.CooperativeMatrixReduce2x2)
    args.refuse(2, "one of the gl_CooperativeMatrixReduce constants");
  const keeps = (part: Part, by: CooperativeMatrixReduce): boolean =>
    mask !== by || agree(result, part, matrix);
  if (
    result.type.element !== element ||
    !keeps(Part.Rows, CooperativeMatrixReduce.Row) ||
    !keeps(Part.Columns, CooperativeMatrixReduce.Column)
  )
    args.refuse(0, "a matrix with the numbers, and the rows or columns, that the reduction keeps");
  const operands = [matrix, tree.literal(mask), callback(args, 3, element, [element, element])];
  return args.output(tree.operation(Op.CooperativeMatrixReduceNV, result.type, operands));
}

function perElement(args: Arguments): Expression {
  const { tree } = args;
  args.expect(3, Infinity);
  const { type } = matrixAt(args, 0);
  const matrix = args.value(1, type);
  const further = args.all
    .slice(3)
    .map((each, i) => args.value(i + 3, isContainer(each.type) ? type : each.type));
  const parameters = [matrix, ...further].map((each) =>
    each.type === type ? type.element : each.type,
  );
  const operation = callback(args, 2, type.element, [U32, U32, ...parameters]);
  return args.output(
    tree.operation(Op.CooperativeMatrixPerElementOpNV, type, [matrix, operation, ...further]),
  );
}

function transpose(args: Arguments): Expression {
  args.expect(2);
  const result = matrixFor(args, 0, Use.B);
  const matrix = matrixFor(args, 1, Use.Accumulator);
  const isTurned =
    agree(result, Part.Rows, matrix, Part.Columns) &&
    agree(result, Part.Columns, matrix, Part.Rows);
  if (
    !isTurned ||
    !agree(result, Part.Scope, matrix) ||
    result.type.element !== matrix.type.element
  )
    args.refuse(0, "a matrix like the second, with rows and columns exchanged");
  return args.output(
    atRunTime(args.tree.operation(Op.CooperativeMatrixTransposeNV, result.type, [matrix])),
  );
}

/** Whether a conversion can make a factor of this accumulator. If so, the module may now do that. */
export function allowOtherUse(unit: Unit, type: Type, value: Expression): boolean {
  const isKhr = [type, value.type].every(
    (each) => opcodeOfType(each) === Op.TypeCooperativeMatrixKHR,
  );
  if (!isKhr || !hasUse(unit, value, Use.Accumulator)) return false;
  if (
    [Part.Scope, Part.Rows, Part.Columns].some(
      (part) => shapeOf(type)[part] !== shapeOf(value.type)[part],
    )
  )
    return false;
  unit.language.require(NV_2, "changing a matrix's use", unit.tree.position);
  unit.module.capabilities.add(Capability.CooperativeMatrixConversionsNV);
  return true;
}

function withOtherUse(unit: Unit, type: Type, value: Expression): Expression | undefined {
  if (!allowOtherUse(unit, type, value)) return undefined;
  const { tree } = unit;
  const numbers = converted(unit, value, type.element);
  // A conversion can change the use too, and then needs no accumulator of the new numbers.
  if (numbers === value || numbers.op === Op.Bitcast)
    return atRunTime(tree.operation(Op.CooperativeMatrixConvertNV, type, [numbers]));
  return atRunTime(tree.operation(numbers.op, type, numbers.operands));
}

export const cooperativeMatrices = (): Family => ({
  extensions: [["110", `${KHR} ${NV} ${NV_INTEGER} ${NV_2}`]],
  implications: [
    [/^NV_integer_cooperative_matrix$/, NV],
    [/^NV_cooperative_matrix2$/, KHR],
    [/^(KHR|NV)_cooperative_matrix$/, "KHR_memory_scope_semantics"],
  ],
  types: [
    ["coopmat", KHR, PARAMETERIZED],
    ["fcoopmatNV", NV, PARAMETERIZED],
    ["icoopmatNV", NV_INTEGER, PARAMETERIZED],
    ["ucoopmatNV", NV_INTEGER, PARAMETERIZED],
  ],
  constants: [
    [
      KHR,
      "int",
      `MatrixUseA=0 MatrixUseB=1 MatrixUseAccumulator=2 MatrixOperandsSaturatingAccumulation=16
      CooperativeMatrixLayoutRowMajor=0 CooperativeMatrixLayoutColumnMajor=1`,
    ],
    [
      NV_2,
      "int",
      `CooperativeMatrixReduceRowNV=1 CooperativeMatrixReduceColumnNV=2
      CooperativeMatrixReduceRowAndColumnNV=3 CooperativeMatrixReduce2x2NV=4`,
    ],
  ],
  specials: [
    special("coopMatLoad", KHR, loadOrStore(Op.CooperativeMatrixLoadKHR, false, false)),
    special("coopMatStore", KHR, loadOrStore(Op.CooperativeMatrixStoreKHR, false, true)),
    special("coopMatMulAdd", KHR, multiplyAdd),
    special("coopMatLoadNV", NV, loadOrStore(Op.CooperativeMatrixLoadNV, true, false)),
    special("coopMatStoreNV", NV, loadOrStore(Op.CooperativeMatrixStoreNV, true, true)),
    special("coopMatMulAddNV", NV, multiplyAddNv),
    special("coopMatReduceNV", NV_2, reduce),
    special("coopMatPerElementNV", NV_2, perElement),
    special("coopMatTransposeNV", NV_2, transpose),
  ],

  start(unit) {
    // SPIR-V has them only in Vulkan's memory model, which changes what every declaration says.
    const isAsked = [KHR, NV, NV_INTEGER, NV_2].some((extension) => asksFor(unit, extension));
    if (isAsked && unit.cursor.mentions(/^(coopmat|[fiu]coopmatNV)$/))
      unit.module.memoryModel = MemoryModel.Vulkan;
  },

  type: (unit, keyword) => (keyword.includes("coopmat") ? parseMatrix(unit, keyword) : undefined),

  construct(unit, type, args) {
    if (!isCooperativeMatrix(type)) return undefined;
    return (
      constructAlike(unit, type, args) ??
      (args.length === 1 ? withOtherUse(unit, type, args[0]) : undefined)
    );
  },

  qualify(_, target) {
    const isShared = target instanceof Variable && target.storage === StorageClass.Workgroup;
    if (isShared && containsType(target.type, isCooperativeMatrix))
      fail("bad-type", "a cooperative matrix cannot be in shared memory", target.position);
  },
});
