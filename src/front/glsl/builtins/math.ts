// The built-in functions that only compute.
import type { Opcode } from "../../../ir/opcodes.js";
import { I32, intType, type Type, withScalar } from "../../../ir/types.js";
import { Op, PackedVectorFormat, Std } from "../../../spirv/grammar/enums.generated.js";
import {
  type ByScalar,
  componentWise,
  convert,
  EQUAL,
  GREATER,
  GREATER_EQUAL,
  LESS,
  LESS_EQUAL,
  MULTIPLY,
  NOT_EQUAL,
  SHIFT_RIGHT,
} from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import { BIT_FUNCTIONS, GPU_SHADER_5, MODERN } from "../language/features.js";
import { build, highp, pairOf, splitPair, storeOutput, widening } from "./call.js";
import type { Build, CallSite, Group, Implementation, Row } from "./row.js";

const MIN: ByScalar = [Std.FMin, Std.SMin, Std.UMin];
const MAX: ByScalar = [Std.FMax, Std.SMax, Std.UMax];
const CLAMP: ByScalar = [Std.FClamp, Std.SClamp, Std.UClamp];

const select: Build = ({ tree, result, args }) =>
  tree.bindAll(args, ([x, y, choice]) => tree.operation(Op.Select, result, [choice, y, x]));

const dot: Build = ({ tree, result, args }) =>
  tree.operation(args[0].type === result ? Op.FMul : Op.Dot, result, args);

const matrixCompMult: Build = ({ tree, args: [a, b] }) => componentWise(tree, MULTIPLY, a, b);

/** The last argument takes the second of the instruction's two results. */
function withOutput(op: Opcode, secondOf = (first: Type): Type => first): Build {
  return (site) => {
    const { tree, result, args } = site;
    const pair = tree.operation(op, pairOf(result, secondOf(result)), args.slice(0, -1));
    return splitPair(site, pair, args[args.length - 1]);
  };
}

const multiplyExtended: Build = (site) => {
  const { tree, args } = site;
  const [x, y, high, low] = args;
  const op = x.type.scalar.signed ? Op.SMulExtended : Op.UMulExtended;
  return tree.bind(tree.operation(op, pairOf(x.type, x.type), [x, y]), (product) =>
    tree.discarded([
      storeOutput(site, high, tree.member(product, 1)),
      storeOutput(site, low, tree.member(product, 0)),
    ]),
  );
};

/** By the number of signed operands. */
const DOTS = [Op.UDot, Op.SUDot, Op.SDot];
const SATURATING_DOTS = [Op.UDotAccSat, Op.SUDotAccSat, Op.SDotAccSat];

/** SPIR-V wants the signed operand first, and says in the opcode which is which. */
function integerDot(isSaturating: boolean): Build {
  return ({ tree, result, args }) =>
    tree.bindAll(args, ([a, b, ...sum]) => {
      const signs = Number(a.type.scalar.signed) + Number(b.type.scalar.signed);
      const op = (isSaturating ? SATURATING_DOTS : DOTS)[signs];
      const operands = [...(a.type.scalar.signed ? [a, b] : [b, a]), ...sum];
      if (a.type.count === 1)
        operands.push(tree.literal(PackedVectorFormat.PackedVectorFormat4x8Bit));
      return tree.operation(op, result, operands);
    });
}

function integerDotRows(): Row[] {
  const mixes = (signed: string, unsigned: string, wide: string, sum: boolean): string[] =>
    [
      [`u${wide}`, unsigned, unsigned],
      [wide, signed, signed],
      [wide, signed, unsigned],
      [wide, unsigned, signed],
    ].map(([result, a, b]) => `${result} (${a}, ${b}${sum ? `, ${result}` : ""})`);
  const ofVectors = (sum: boolean): string =>
    ["32", "8", "16", "64"]
      .flatMap((bits) =>
        [2, 3, 4].flatMap((size) =>
          mixes(`i${bits}vec${size}`, `u${bits}vec${size}`, bits === "64" ? "int64_t" : "int", sum),
        ),
      )
      .join("; ");
  return [
    ["dotEXT", ofVectors(false), integerDot(false)],
    ["dotAccSatEXT", ofVectors(true), integerDot(true)],
    ["dotPacked4x8EXT", mixes("int", "uint", "int", false).join("; "), integerDot(false)],
    ["dotPacked4x8AccSatEXT", mixes("int", "uint", "int", true).join("; "), integerDot(true)],
  ];
}

/** A function that reinterprets bits, and perhaps its inverse. */
export function bitcasts(name: string, inverse: string, from: string, to: string): Row[] {
  return [
    [name, `${to} (${from})`, highp(Op.Bitcast)],
    [inverse, `${from} (${to})`, highp(Op.Bitcast)],
  ];
}

function packing(format: string, vector: string, pack: Std, unpack: Std, packed = "uint"): Row[] {
  return [
    [`pack${format}`, `${packed} (${vector})`, highp(pack)],
    [`unpack${format}`, `${vector} (${packed})`, highp(unpack)],
  ];
}

const everywhere = (): Row[] => [
  ["radians", "H (H)", Std.Radians],
  ["degrees", "H (H)", Std.Degrees],
  ["sin", "H (H)", Std.Sin],
  ["cos", "H (H)", Std.Cos],
  ["tan", "H (H)", Std.Tan],
  ["asin", "H (H)", Std.Asin],
  ["acos", "H (H)", Std.Acos],
  ["atan", "H (H)", Std.Atan],
  ["atan", "H (H, H)", Std.Atan2],
  ["pow", "H (H, H)", Std.Pow],
  ["exp", "H (H)", Std.Exp],
  ["log", "H (H)", Std.Log],
  ["exp2", "H (H)", Std.Exp2],
  ["log2", "H (H)", Std.Log2],
  ["sqrt", "F (F)", Std.Sqrt],
  ["inversesqrt", "F (F)", Std.InverseSqrt],

  ["abs", "F (F)", Std.FAbs],
  ["sign", "F (F)", Std.FSign],
  ["floor", "F (F)", Std.Floor],
  ["ceil", "F (F)", Std.Ceil],
  ["fract", "F (F)", Std.Fract],
  ["mod", "F (F, F); Fv (Fv, f)", widening(Op.FMod)],
  ["min", "F (F, F); Fv (Fv, f)", widening(MIN)],
  ["max", "F (F, F); Fv (Fv, f)", widening(MAX)],
  ["clamp", "F (F, F, F); Fv (Fv, f, f)", widening(CLAMP)],
  ["mix", "F (F, F, F); Fv (Fv, Fv, f)", widening(Std.FMix)],
  ["step", "F (F, F); Fv (f, Fv)", widening(Std.Step)],
  ["smoothstep", "F (F, F, F); Fv (f, f, Fv)", widening(Std.SmoothStep)],

  ["length", "f (F)", Std.Length],
  ["distance", "f (F, F)", Std.Distance],
  ["dot", "f (F, F)", dot],
  ["cross", "F3 (F3, F3)", Std.Cross],
  ["normalize", "F (F)", Std.Normalize],
  ["faceforward", "F (F, F, F)", Std.FaceForward],
  ["reflect", "F (F, F)", Std.Reflect],
  ["refract", "F (F, F, f)", Std.Refract],

  ["matrixCompMult", "Fm (Fm, Fm)", matrixCompMult],
  ["outerProduct", "Fm (Fc, Fr)", Op.OuterProduct, "120 300es"],
  ["transpose", "Ft (Fm)", Op.Transpose, "120 300es"],
  ["determinant", "f (Fq)", Std.Determinant, "150 300es"],
  ["inverse", "Fq (Fq)", Std.MatrixInverse, "140 300es"],

  ["lessThan", "boolN (Av, Av)", LESS],
  ["lessThanEqual", "boolN (Av, Av)", LESS_EQUAL],
  ["greaterThan", "boolN (Av, Av)", GREATER],
  ["greaterThanEqual", "boolN (Av, Av)", GREATER_EQUAL],
  ["equal", "boolN (Tv, Tv)", EQUAL],
  ["notEqual", "boolN (Tv, Tv)", NOT_EQUAL],
  ["any", "bool (Bv)", Op.Any],
  ["all", "bool (Bv)", Op.All],
  ["not", "Bv (Bv)", Op.LogicalNot],
  ["fma", "F (F, F, F)", Std.Fma, GPU_SHADER_5],
];

const modern = (): Row[] => [
  ["sinh", "H (H)", Std.Sinh],
  ["cosh", "H (H)", Std.Cosh],
  ["tanh", "H (H)", Std.Tanh],
  ["asinh", "H (H)", Std.Asinh],
  ["acosh", "H (H)", Std.Acosh],
  ["atanh", "H (H)", Std.Atanh],
  ["trunc", "F (F)", Std.Trunc],
  ["round", "F (F)", Std.Round],
  ["roundEven", "F (F)", Std.RoundEven],
  ["modf", "F (F, out F)", withOutput(Std.ModfStruct)],
  ["isnan", "boolN (F)", Op.IsNan],
  ["isinf", "boolN (F)", Op.IsInf],
  ["abs", "I (I)", Std.SAbs],
  ["sign", "I (I)", Std.SSign],
  ["min", "Z (Z, Z); Zv (Zv, z)", widening(MIN)],
  ["max", "Z (Z, Z); Zv (Zv, z)", widening(MAX)],
  ["clamp", "Z (Z, Z, Z); Zv (Zv, z, z)", widening(CLAMP)],
  ["mix", "F (F, F, boolN)", select],
  ["mix", "Z (Z, Z, boolN); B (B, B, B)", select, "450 310es EXT_shader_integer_mix"],
];

const FIND_MSB: ByScalar = [Op.Nop, Std.FindSMsb, Std.FindUMsb];
const EXTRACT: ByScalar = [Op.Nop, Op.BitFieldSExtract, Op.BitFieldUExtract];

/** Vulkan has these only for 32 bits. Each gets the width of its argument, and the values as words. */
function onWords(
  operate: (site: CallSite, width: number) => Expression,
  extendsSign = true,
): Build {
  return (site) => {
    const { tree, args, result } = site;
    const { width, signed } = args[0].type.scalar;
    const widened = (value: Expression): Expression =>
      convert(
        tree,
        convert(tree, value, intType(width, signed && extendsSign)),
        intType(32, signed && extendsSign),
      );
    const words = args.map((value) => (value.type.scalar.width < 32 ? widened(value) : value));
    return convert(
      tree,
      operate({ ...site, args: words, result: words[0].type }, width),
      result.scalar,
    );
  };
}

function narrowBitFunctions(): Row[] {
  const plain = (implementation: Implementation, extendsSign?: boolean): Build =>
    onWords((site) => build(implementation, site), extendsSign);
  const counts = ["8", "16"]
    .flatMap((bits) => [`int${bits}_tN (int${bits}_tN)`, `int${bits}_tN (uint${bits}_tN)`])
    .join("; ");
  const reverse = onWords((site, width) =>
    componentWise(site.tree, SHIFT_RIGHT, build(Op.BitReverse, site), site.tree.int(32 - width)),
  );
  return [
    ["bitfieldExtract", "E (E, int, int)", plain(EXTRACT)],
    ["bitfieldInsert", "E (E, E, int, int)", plain(Op.BitFieldInsert)],
    ["bitfieldReverse", "E (E)", reverse],
    ["bitCount", counts, plain(Op.BitCount, false)],
    ["findLSB", counts, plain(Std.FindILsb)],
    ["findMSB", counts, plain(FIND_MSB)],
  ];
}

const bitFunctions = (): Row[] => [
  ["frexp", "F (F, out intN)", withOutput(Std.FrexpStruct, (type) => withScalar(type, I32))],
  ["ldexp", "F (F, intN)", highp(Std.Ldexp)],
  [
    "frexp",
    "float16_tN (float16_tN, out int16_tN)",
    withOutput(Std.FrexpStruct, (type) => withScalar(type, I32)),
  ],
  ["uaddCarry", "U (U, U, out U)", withOutput(Op.IAddCarry)],
  ["usubBorrow", "U (U, U, out U)", withOutput(Op.ISubBorrow)],
  ["umulExtended", "void (U, U, out U, out U)", multiplyExtended],
  ["imulExtended", "void (intN, intN, out intN, out intN)", multiplyExtended],
  ["bitfieldExtract", "W (W, int, int)", EXTRACT],
  ["bitfieldInsert", "W (W, W, int, int)", Op.BitFieldInsert],
  ["bitfieldReverse", "W (W)", highp(Op.BitReverse)],
  ["bitCount", "intN (W)", Op.BitCount],
  ["findLSB", "intN (W)", Std.FindILsb],
  ["findMSB", "intN (W)", FIND_MSB],
  ...narrowBitFunctions(),
];

export const mathFunctions = (): Group[] => [
  ["", everywhere()],
  [MODERN, modern()],
  [BIT_FUNCTIONS, bitFunctions()],
  [
    "330 300es ARB_shader_bit_encoding ARB_gpu_shader5",
    [
      ...bitcasts("floatBitsToInt", "intBitsToFloat", "floatN", "intN"),
      ...bitcasts("floatBitsToUint", "uintBitsToFloat", "floatN", "uintN"),
    ],
  ],
  [
    "400 300es ARB_shading_language_packing",
    [
      ...packing("Unorm2x16", "vec2", Std.PackUnorm2x16, Std.UnpackUnorm2x16),
      ...packing("Snorm2x16", "vec2", Std.PackSnorm2x16, Std.UnpackSnorm2x16),
      ...packing("Half2x16", "vec2", Std.PackHalf2x16, Std.UnpackHalf2x16),
    ],
  ],
  [
    `${BIT_FUNCTIONS} ARB_shading_language_packing`,
    [
      ...packing("Unorm4x8", "vec4", Std.PackUnorm4x8, Std.UnpackUnorm4x8),
      ...packing("Snorm4x8", "vec4", Std.PackSnorm4x8, Std.UnpackSnorm4x8),
      ...packing("Double2x32", "uvec2", Std.PackDouble2x32, Std.UnpackDouble2x32, "double"),
    ],
  ],
  ["110 310es", bitcasts("packFloat2x16", "unpackFloat2x16", "f16vec2", "uint")],
  ["EXT_integer_dot_product", integerDotRows()],
  [
    "EXT_expect_assume",
    [
      ["assumeEXT", "void (bool)", Op.AssumeTrueKHR],
      ["expectEXT", "Z (Z, Z); B (B, B)", Op.ExpectKHR],
    ],
  ],
];
