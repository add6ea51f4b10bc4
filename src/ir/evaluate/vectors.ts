// Geometry and linear algebra. A matrix is the array of its columns.
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { Value } from "../instruction.js";
import type { Rule, Rules } from "./rule.js";

type Vector = number[];
type Matrix = Vector[];

const dot = (a: Vector, b: Vector): number => a.reduce((sum, x, i) => sum + x * b[i], 0);
const length = (v: Vector): number => Math.sqrt(dot(v, v));
const scale = (v: Vector, factor: number): Vector => v.map((x) => x * factor);
const minus = (a: Vector, b: Vector): Vector => a.map((x, i) => x - b[i]);
const transpose = (m: Matrix): Matrix => m[0].map((_, row) => m.map((column) => column[row]));
const transform = (m: Matrix, v: Vector): Vector => transpose(m).map((row) => dot(row, v));

const cross = (a: Vector, b: Vector): Vector =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

function cofactor(m: Matrix, column: number, row: number): number {
  const minor = m.filter((_, c) => c !== column).map((kept) => kept.filter((_, r) => r !== row));
  return (column + row) % 2 === 0 ? determinant(minor) : -determinant(minor);
}

function determinant(m: Matrix): number {
  if (m.length === 1) return m[0][0];
  return m[0].reduce((sum, x, row) => sum + x * cofactor(m, 0, row), 0);
}

function inverse(m: Matrix): Matrix {
  const whole = determinant(m);
  return m.map((column, c) => column.map((_, r) => cofactor(m, r, c) / whole));
}

function refract(incident: Vector, normal: Vector, [eta]: Vector): Vector {
  const cosine = dot(normal, incident);
  const k = 1 - eta * eta * (1 - cosine * cosine);
  if (k < 0) return incident.map(() => 0);
  return minus(scale(incident, eta), scale(normal, eta * cosine + Math.sqrt(k)));
}

/** A function of vectors, which takes a scalar as a vector of one. */
function geometric(f: (...vectors: Vector[]) => Vector): Rule {
  return (values, _, result) => {
    const vector = f(...values.map((value) => [value].flat() as Vector));
    return result.count === 1 ? vector[0] : vector;
  };
}

function linear<A, B = never>(f: (a: A, b: B) => Value): Rule {
  return ([a, b]) => f(a as A, b as B);
}

export const vectorRules = (): Rules => [
  [Op.Dot, geometric((a, b) => [dot(a, b)])],
  [Std.Length, geometric((v) => [length(v)])],
  [Std.Distance, geometric((a, b) => [length(minus(a, b))])],
  [Std.Normalize, geometric((v) => v.map((x) => x / length(v)))],
  [Std.Cross, geometric(cross)],
  [Std.FaceForward, geometric((n, i, reference) => (dot(reference, i) < 0 ? n : scale(n, -1)))],
  [Std.Reflect, geometric((i, n) => minus(i, scale(n, 2 * dot(n, i))))],
  [Std.Refract, geometric(refract)],
  [Op.Transpose, linear(transpose)],
  [Std.Determinant, linear(determinant)],
  [Std.MatrixInverse, linear(inverse)],
  [Op.MatrixTimesVector, linear(transform)],
  [Op.VectorTimesMatrix, linear((v: Vector, m: Matrix) => m.map((column) => dot(v, column)))],
  [Op.MatrixTimesMatrix, linear((a: Matrix, b: Matrix) => b.map((column) => transform(a, column)))],
  [Op.OuterProduct, linear((column: Vector, row: Vector) => row.map((x) => scale(column, x)))],
];
