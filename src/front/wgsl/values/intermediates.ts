// WGSL defines some operations by a formula, and a constant is an error if any step of that leaves
// the range of its type. The shared evaluator computes in doubles and sees only the result, so the
// steps are taken again here, for their range alone.
import { roundToWidth } from "../../../base/floats.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { TypeKind } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { Expression } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import { typeName } from "../types/index.js";

type Vector = readonly number[];
type Matrix = readonly Vector[];

/** Arithmetic that rounds to one type of float, and notes whether all of it was finite. */
class Steps {
  areFinite = true;

  constructor(private readonly width: number) {}

  round(exact: number): number {
    const rounded = roundToWidth(exact, this.width);
    this.areFinite &&= Number.isFinite(rounded);
    return rounded;
  }

  sum(terms: Vector): number {
    return terms.reduce((total, term) => this.round(total + this.round(term)), 0);
  }

  dot(a: Vector, b: Vector): number {
    return this.sum(a.map((x, i) => x * b[i]));
  }

  /** That of a scalar is its absolute value. */
  length(vector: Vector): number {
    return vector.length === 1
      ? Math.abs(vector[0])
      : this.round(Math.sqrt(this.dot(vector, vector)));
  }

  transform(matrix: Matrix, vector: Vector): Vector {
    return matrix[0].map((_, row) => this.sum(matrix.map((column, i) => column[row] * vector[i])));
  }

  /** Along the first row. */
  determinant(matrix: Matrix): number {
    if (matrix.length === 1) return matrix[0][0];
    const minor = (column: number): Matrix =>
      matrix.filter((_, i) => i !== column).map((kept) => kept.slice(1));
    return this.sum(matrix.map(([x], i) => (-1) ** i * x * this.determinant(minor(i))));
  }
}

/** A scalar comes as a vector of one. */
type Formula<Operands = Vector[]> = (steps: Steps, operands: Operands) => unknown;

const refract: Formula = (steps, [incident, normal, [eta]]) => {
  const cosine = steps.dot(normal, incident);
  const k = steps.sum([1, -steps.round(eta * eta) * steps.sum([1, -cosine * cosine])]);
  if (k < 0) return;
  const along = steps.sum([eta * cosine, Math.sqrt(k)]);
  incident.forEach((x, i) => steps.sum([eta * x, -along * normal[i]]));
};

const reflect: Formula = (steps, [incident, normal]) => {
  const along = steps.round(2 * steps.dot(normal, incident));
  incident.forEach((x, i) => steps.sum([x, -along * normal[i]]));
};

const cross: Formula = (steps, [a, b]) =>
  a.map((x, i) => steps.sum([x * b[(i + 1) % 3], -a[(i + 1) % 3] * b[i]]));

const OF_VECTORS: Partial<Record<Opcode, Formula>> = {
  [Op.Dot]: (steps, [a, b]) => steps.dot(a, b),
  [Op.FRem]: (steps, [a, b]) => a.map((x, i) => steps.round(x / b[i])),
  [Std.Cross]: cross,
  [Std.Distance]: (steps, [a, b]) => steps.length(a.map((x, i) => steps.round(x - b[i]))),
  [Std.FaceForward]: (steps, [, incident, reference]) => steps.dot(incident, reference),
  [Std.Fma]: (steps, [a, b, c]) => a.map((x, i) => steps.sum([x * b[i], c[i]])),
  [Std.FMix]: (steps, [a, b, t]) =>
    a.map((x, i) => steps.sum([x * steps.round(1 - t[i]), b[i] * t[i]])),
  [Std.Length]: (steps, [vector]) => steps.length(vector),
  [Std.Normalize]: (steps, [vector]) => vector.map((x) => steps.round(x / steps.length(vector))),
  [Std.Reflect]: reflect,
  [Std.Refract]: refract,
  [Std.SmoothStep]: (steps, [low, high, at]) =>
    at.map((x, i) => steps.round(steps.round(x - low[i]) / steps.round(high[i] - low[i]))),
};

/** A vector comes as a matrix of one column. */
const OF_MATRICES: Partial<Record<Opcode, Formula<Matrix[]>>> = {
  [Op.MatrixTimesMatrix]: (steps, [a, b]) => b.map((column) => steps.transform(a, column)),
  [Op.MatrixTimesVector]: (steps, [matrix, [vector]]) => steps.transform(matrix, vector),
  [Op.VectorTimesMatrix]: (steps, [[vector], matrix]) =>
    matrix.map((column) => steps.dot(vector, column)),
  [Std.Determinant]: (steps, [matrix]) => steps.determinant(matrix),
};

const asVector = ({ value }: Expression): Vector => [value].flat() as Vector;
const asMatrix = ({ type, value }: Expression): Matrix =>
  (type.kind === TypeKind.Matrix ? value : [value]) as Matrix;

/** Gives the same node. Only an operation that has been folded can be wrong. */
export function checkIntermediates(cx: Checker, node: Expression): Expression {
  const { op, type, operands, position } = node;
  if (node.value === undefined || !(op in OF_VECTORS || op in OF_MATRICES)) return node;
  const steps = new Steps(type.scalar.width);
  OF_VECTORS[op]?.(steps, operands.map(asVector));
  OF_MATRICES[op]?.(steps, operands.map(asMatrix));
  if (!steps.areFinite) {
    const message = `a step on the way to this result is not a finite ${typeName(type.scalar)}`;
    cx.evaluationError(message, position, cx.foldingPhase);
  }
  return node;
}
