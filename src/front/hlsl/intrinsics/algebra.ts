// Vectors and matrices. HLSL's rows are the IR's columns, so a product has its operands swapped.
import { TypeKind } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { Token } from "../../preprocess/tokens.js";
import { multiply } from "../../shared/operators.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Typed } from "../state/typed.js";
import { Form, hasRows, type HlslType, isBool, isFloat, isNumeric } from "../state/types.js";
import { commonScalar } from "../values/costs.js";
import { binary } from "../values/operators.js";
import type { Call, Handler, Row } from "./call.js";
import { Domain, formula, generic, Maths, meet } from "./generic.js";

function dot(m: Maths, a: Expression, b: Expression): Expression {
  const { tree } = m;
  const { count, scalar } = a.type;
  if (count === 1) return m.times(a, b);
  if (scalar.kind === TypeKind.Float) return m.to(scalar, Op.Dot, a, b);
  const products = Array.from({ length: count }, (_, i) =>
    m.times(tree.part(a, i), tree.part(b, i)),
  );
  return products.reduce((sum, product) => m.add(sum, product));
}

/** The scalars of a matrix or a vector, by row and column. */
function cellsOf(
  tree: TreeBuilder,
  value: Expression,
  rows: number,
  columns: number,
): Expression[][] {
  const cell = (row: number, column: number): Expression => {
    if (rows > 1 && columns > 1) return tree.part(tree.part(value, row), column);
    return rows * columns === 1 ? value : tree.part(value, row + column);
  };
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => cell(row, column)),
  );
}

function fromCells(tree: TreeBuilder, type: HlslType, cells: Expression[][]): Expression {
  if (type.size === 1) return cells[0][0];
  return tree.construct(
    type.ir,
    hasRows(type) ? cells.map((row) => tree.construct(type.ir.element, row)) : cells.flat(),
  );
}

function mul(call: Call): Typed {
  const { c, tree, args } = call;
  const { types } = c;
  call.expectCount(2);
  const a = args[0].type;
  const b = args[1].type;
  if (!isNumeric(a) || !isNumeric(b)) call.refuse();
  if (a.form === Form.Scalar || b.form === Form.Scalar)
    return binary(c, Token.Star, "*", args[0], args[1]);
  const common = commonScalar(c.types, args[0], args[1]);
  const scalar = isBool(common) ? types.int : common;

  // A vector is a row on the left, and a column on the right. The longer side is cut.
  const isRow = a.form === Form.Vector;
  const isColumn = b.form === Form.Vector;
  const inner = Math.min(a.columns, isColumn ? b.columns : b.rows);
  const { rows } = a;
  const columns = isColumn ? 1 : b.columns;
  const left = call.value(
    0,
    isRow ? types.vector(scalar, inner) : types.matrix(scalar, rows, inner),
  );
  const right = call.converted(
    1,
    isColumn ? types.vector(scalar, inner) : types.matrix(scalar, inner, columns),
  );
  if (isRow && isColumn)
    return call.finish(scalar, dot(new Maths(tree, scalar.ir), left, call.steps.hold(right)));
  const type =
    isRow || isColumn ? types.vector(scalar, rows * columns) : types.matrix(scalar, rows, columns);
  if (left.type.kind === TypeKind.Matrix || right.type.kind === TypeKind.Matrix) {
    return call.finish(type, multiply(tree, right, left));
  }
  const x = cellsOf(tree, left, rows, inner);
  const y = cellsOf(tree, call.steps.hold(right), inner, columns);
  return call.finish(type, fromCells(tree, type, productOf(new Maths(tree, scalar.ir), x, y)));
}

function productOf(m: Maths, x: Expression[][], y: Expression[][]): Expression[][] {
  const cell = (row: Expression[], column: number): Expression =>
    row.map((value, k) => m.times(value, y[k][column])).reduce((sum, each) => m.add(sum, each));
  return x.map((row) => y[0].map((_, column) => cell(row, column)));
}

function matrixArgument(call: Call, domain: Domain): HlslType {
  call.expectCount(1);
  const type = meet(call, domain);
  if (type.form === Form.Scalar) return call.c.types.matrix(type, 1, 1);
  return type.form === Form.Matrix ? type : call.refuse("it takes a matrix");
}

function transpose(call: Call): Typed {
  const { c, tree } = call;
  const from = matrixArgument(call, Domain.Any);
  const type = c.types.matrix(from.scalar, from.columns, from.rows);
  const value = call.value(0, from);
  if (!hasRows(from)) return call.finish(type, value);
  if (isFloat(from)) return call.finish(type, tree.operation(Op.Transpose, type.ir, [value]));
  const cells = cellsOf(tree, value, from.rows, from.columns);
  return call.finish(
    type,
    fromCells(
      tree,
      type,
      cells[0].map((_, column) => cells.map((row) => row[column])),
    ),
  );
}

function determinant(call: Call): Typed {
  const type = matrixArgument(call, Domain.Float);
  if (type.rows !== type.columns) call.refuse("it takes a square matrix");
  const value = call.value(0, type);
  return call.finish(
    type.scalar,
    type.size === 1 ? value : call.tree.operation(Std.Determinant, type.scalar.ir, [value]),
  );
}

/** For a function of vectors, which must not be taken row by row. */
const ofVectors =
  (handler: Handler): Handler =>
  (call) =>
    call.args.some(({ type }) => hasRows(type)) ? call.refuse() : handler(call);

export const algebraRows = (): Row[] => [
  ["dot", generic(Domain.Number, "t (T, T)", formula(dot))],
  [
    "dot2add",
    generic(
      Domain.Float,
      "float (half2, half2, float)",
      formula((m, a, b, sum) => m.add(m.convert(dot(m, a, b)), sum)),
    ),
  ],
  ["length", generic(Domain.Float, "t (T)", Std.Length)],
  ["distance", generic(Domain.Float, "t (T, T)", Std.Distance)],
  ["cross", generic(Domain.Float, "T3 (T3, T3)", Std.Cross)],
  ["normalize", ofVectors(generic(Domain.Float, "T (T)", Std.Normalize))],
  ["reflect", ofVectors(generic(Domain.Float, "T (T, T)", Std.Reflect))],
  ["refract", ofVectors(generic(Domain.Float, "T (T, T, t)", Std.Refract))],
  ["faceforward", ofVectors(generic(Domain.Float, "T (T, T, T)", Std.FaceForward))],
  ["mul", mul],
  ["transpose", transpose],
  ["determinant", determinant],
];
