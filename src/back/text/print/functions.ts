// The built-in functions that every text target calls by the same name.
import type { Opcode } from "../../../ir/opcodes.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";

/** A function that takes an opcode's operands as they are, once their signs fit. */
export type FunctionRow = readonly [name: string, ...opcodes: Opcode[]];

const commonRows = (): FunctionRow[] => [
  ["abs", Std.FAbs, Std.SAbs],
  ["acos", Std.Acos],
  ["acosh", Std.Acosh],
  ["all", Op.All],
  ["any", Op.Any],
  ["asin", Std.Asin],
  ["asinh", Std.Asinh],
  ["atanh", Std.Atanh],
  ["ceil", Std.Ceil],
  ["clamp", Std.FClamp, Std.SClamp, Std.UClamp, Std.NClamp],
  ["cos", Std.Cos],
  ["cosh", Std.Cosh],
  ["cross", Std.Cross],
  ["degrees", Std.Degrees],
  ["determinant", Std.Determinant],
  ["distance", Std.Distance],
  ["dot", Op.Dot],
  ["exp", Std.Exp],
  ["exp2", Std.Exp2],
  ["floor", Std.Floor],
  ["fma", Std.Fma, Op.FmaKHR],
  ["fract", Std.Fract],
  ["fwidth", Op.Fwidth],
  ["fwidthCoarse", Op.FwidthCoarse],
  ["fwidthFine", Op.FwidthFine],
  ["ldexp", Std.Ldexp],
  ["length", Std.Length],
  ["log", Std.Log],
  ["log2", Std.Log2],
  ["max", Std.FMax, Std.SMax, Std.UMax, Std.NMax],
  ["min", Std.FMin, Std.SMin, Std.UMin, Std.NMin],
  ["mix", Std.FMix],
  ["normalize", Std.Normalize],
  ["pow", Std.Pow],
  ["radians", Std.Radians],
  ["reflect", Std.Reflect],
  ["refract", Std.Refract],
  ["sign", Std.FSign, Std.SSign],
  ["sin", Std.Sin],
  ["sinh", Std.Sinh],
  ["smoothstep", Std.SmoothStep],
  ["sqrt", Std.Sqrt],
  ["step", Std.Step],
  ["tan", Std.Tan],
  ["tanh", Std.Tanh],
  ["transpose", Op.Transpose],
  ["trunc", Std.Trunc],
];

export function namesByOpcode(rows: readonly FunctionRow[]): Map<Opcode, string> {
  const table = new Map<Opcode, string>();
  for (const [name, ...opcodes] of rows) for (const op of opcodes) table.set(op, name);
  return table;
}

/** For a target that has these rows of its own as well. */
export const functionTable = (own: readonly FunctionRow[]): Map<Opcode, string> =>
  namesByOpcode([...commonRows(), ...own]);
