// The notation in which tables say what a type must be:
//
//   float  int  uint  bool  number  any     a scalar; `int` has either signedness
//   float32  float16/32                     of these widths
//   float*   float**                        or a vector of them; or a cooperative matrix too
//   floatxN  float32x3  float32x4x3         a vector, one of 3, a matrix of 4 columns of 3
//   floatxNxN                               any matrix
//   float32[]  float32[4]                   an array
//   int64|int32x2                           either
import { Op } from "../grammar/enums.generated.js";
import type { Instruction } from "./module.js";
import { Form, Kind, type Type } from "./type.js";
import { rejectOperand } from "./violation.js";

export interface Shape {
  readonly kinds: Kind;
  readonly forms: Form;
  /** Each width is a bit of its own: 8, 16, 32 or 64. 0 is any, here and below. */
  readonly widths: number;
  readonly count: number;
  readonly rows: number;
  /** Undefined if it is not an array. */
  readonly length: number | undefined;
  readonly alternative: Shape | undefined;
  readonly description: string;
}

const KINDS: Readonly<Record<string, readonly [Kind, string]>> = {
  float: [Kind.Float, "float"],
  int: [Kind.Int, "integer"],
  uint: [Kind.Unsigned, "unsigned integer"],
  bool: [Kind.Bool, "boolean"],
  number: [Kind.Number, "integer or float"],
  any: [Kind.Number | Kind.Bool, "integer, float or boolean"],
};

const SHAPE = /^(float|u?int|bool|number|any)([\d/]*)(\**)(?:x(\w))?(?:x(\w))?(?:\[(\d*)\])?$/;

function formsOf(stars: string, count?: string, rows?: string): readonly [Form, string] {
  if (rows) return [Form.Matrix, rows === "N" ? "matrix" : `matrix of ${count} columns of ${rows}`];
  if (count) return [Form.Vector, count === "N" ? "vector" : `vector of ${count}`];
  if (stars === "") return [Form.Scalar, "scalar"];
  const cooperative = stars === "**" ? Form.CooperativeMatrix : 0;
  return [Form.Scalar | Form.Vector | cooperative, "scalar or vector"];
}

/** Undefined if the text is not a shape. */
export function parseShape(text: string): Shape | undefined {
  const [first, ...others] = text.split("|");
  const match = SHAPE.exec(first);
  if (!match) return undefined;
  const [, name, widths, stars, count, rows, length] = match;
  const [kinds, noun] = KINDS[name];
  const [forms, form] = formsOf(stars, count, rows);
  const alternative = others.length > 0 ? parseShape(others.join("|")) : undefined;
  const phrase = `${widths && `${widths.replaceAll("/", "- or ")}-bit `}${noun} ${form}`;
  let description = `${/^[8iu]/.test(phrase) ? "an" : "a"} ${phrase}`;
  if (length !== undefined)
    description = `an array${length && ` of ${length}`}, each ${description}`;
  return {
    kinds,
    forms,
    widths: widths.split("/").reduce((all, width) => all | Number(width), 0),
    count: Number(count) || 0,
    rows: Number(rows) || 0,
    length: length === undefined ? undefined : Number(length),
    alternative,
    description: alternative ? `${description}, or ${alternative.description}` : description,
  };
}

function fitsElement(type: Type, shape: Shape): boolean {
  return (
    (type.kind & shape.kinds) !== 0 &&
    (type.form & shape.forms) !== 0 &&
    (shape.widths === 0 || (type.width & shape.widths) !== 0) &&
    (shape.count === 0 || type.count === shape.count) &&
    (shape.rows === 0 || type.element.count === shape.rows)
  );
}

export function fits(type: Type, shape: Shape): boolean {
  const { length, alternative } = shape;
  const isFit =
    length === undefined
      ? fitsElement(type, shape)
      : type.op === Op.TypeArray &&
        (length === 0 || type.count === length) &&
        fitsElement(type.element, shape);
  return isFit || (alternative !== undefined && fits(type, alternative));
}

const parsed = new Map<string, Shape>();

/** For a shape written in a rule's code. */
export function shapeOf(text: string): Shape {
  let shape = parsed.get(text);
  if (!shape) parsed.set(text, (shape = parseShape(text) as Shape));
  return shape;
}

export function expectShape(user: Instruction, index: number, role: string, text: string): void {
  const shape = shapeOf(text);
  if (!fits(user.typeOf(index), shape)) rejectOperand(user, index, role, shape.description);
}
