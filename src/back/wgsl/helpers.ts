// Functions, written in WGSL, that stand in for the built-ins which it lacks.
import type { Builder } from "../../ir/builder.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { type Type, U32, withScalar } from "../../ir/types.js";
import { Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import type { Context } from "./context.js";
import { basicTypeName } from "./types.js";

interface Helper {
  readonly name: string;
  readonly parameters: readonly string[];
  /** The statements, for the type of the first parameter. */
  readonly body: (type: Type) => string[];
}

const bitsOf = (type: Type): string => `bitcast<${basicTypeName(withScalar(type, U32))}>(x)`;
const unsigned = (type: Type, text: string): string =>
  type.count === 1 ? text : `vec${type.count}u(${text})`;
const magnitudeOf = (type: Type): string => `(${bitsOf(type)} & ${unsigned(type, "0x7fffffffu")})`;

/** Each is the adjugate over the determinant. */
function inverse(type: Type): string[] {
  const name = basicTypeName(type);
  const column = basicTypeName(type.element);
  if (type.count === 2) {
    return [`return ${name}(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1.0 / determinant(m));`];
  }
  if (type.count === 3) {
    return [
      `let rows = ${name}(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));`,
      "return transpose(rows) * (1.0 / dot(rows[2], m[2]));",
    ];
  }
  return [
    "let s = cross(m[0].xyz, m[1].xyz);",
    "let t = cross(m[2].xyz, m[3].xyz);",
    "let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;",
    "let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;",
    `let rows = ${name}(`,
    `  ${column}(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),`,
    `  ${column}(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),`,
    `  ${column}(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),`,
    `  ${column}(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),`,
    ");",
    "return transpose(rows) * (1.0 / (dot(s, v) + dot(t, u)));",
  ];
}

function multiplyHigh(type: Type): string[] {
  const half = unsigned(type, "16u");
  const mask = unsigned(type, "0xffffu");
  return [
    `let low = (a >> ${half}) * (b & ${mask}) + (((a & ${mask}) * (b & ${mask})) >> ${half});`,
    `let middle = (a & ${mask}) * (b >> ${half}) + (low & ${mask});`,
    `return (a >> ${half}) * (b >> ${half}) + (low >> ${half}) + (middle >> ${half});`,
  ];
}

function flooredRemainder(type: Type): string[] {
  const zero = type.count === 1 ? "0" : `${basicTypeName(type)}()`;
  return ["let r = x % y;", `return select(r, r + y, (r != ${zero}) & ((r ^ y) < ${zero}));`];
}

export const FLOAT_MOD: Helper = {
  name: "mod",
  parameters: ["x", "y"],
  body: () => ["return x - y * floor(x / y);"],
};
export const INTEGER_MOD: Helper = { name: "mod", parameters: ["x", "y"], body: flooredRemainder };
export const INVERSE: Helper = { name: "inverse", parameters: ["m"], body: inverse };
export const MULTIPLY_HIGH: Helper = {
  name: "multiply_high",
  parameters: ["a", "b"],
  body: multiplyHigh,
};
export const FLOAT_FROM_BITS: Helper = {
  name: "float_from",
  parameters: ["bits"],
  body: () => ["return bitcast<f32>(bits);"],
};

/** By the bits, because WGSL lets a compiler assume that floats are finite. */
export const exponentTest = (name: string, comparison: string): Helper => ({
  name,
  parameters: ["x"],
  body: (type) => [`return ${magnitudeOf(type)} ${comparison} ${unsigned(type, "0x7f800000u")};`],
});

/** For the functions that WGSL has only on vectors. */
export const SCALAR_FORMS: Partial<Record<Opcode, Helper>> = {
  [Std.Reflect]: {
    name: "reflect",
    parameters: ["i", "n"],
    body: () => ["return i - 2.0 * n * i * n;"],
  },
  [Std.FaceForward]: {
    name: "face_forward",
    parameters: ["n", "i", "reference"],
    body: () => ["return select(-n, n, reference * i < 0.0);"],
  },
  [Std.Refract]: {
    name: "refract",
    parameters: ["i", "n", "eta"],
    body: () => ["return refract(vec2(i, 0.0), vec2(n, 0.0), eta).x;"],
  },
};

export function callHelper(
  { helpers }: Context,
  builder: Builder,
  helper: Helper,
  result: Type,
  args: readonly Instruction[],
): Instruction {
  const { type } = args[0];
  const name = `${helper.name}_${basicTypeName(type)}`;
  if (!helpers.has(name)) {
    const { parameters, body } = helper;
    const list = parameters.map((parameter, i) => `${parameter}: ${basicTypeName(args[i].type)}`);
    const statements = body(type).map((line) => `  ${line}\n`);
    helpers.set(
      name,
      `fn ${name}(${list.join(", ")}) -> ${basicTypeName(result)} {\n${statements.join("")}}\n`,
    );
  }
  return intrinsic(builder, name, result, args);
}
