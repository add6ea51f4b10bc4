// bfloat16 and the floats of 8 bits. They are stored and converted, and have no arithmetic.
import { decorate } from "../../../ir/annotations.js";
import { BOOL, type Type, TypeKind, vectorOf } from "../../../ir/types.js";
import { Decoration, Op } from "../../../spirv/grammar/enums.generated.js";
import { opcodeFor } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import { bitcasts } from "../builtins/math.js";
import type { Build, Row } from "../builtins/row.js";
import { failConstruct } from "../expressions/constructors.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { type Arguments, special } from "./arguments.js";
import { haveOneShape, isContainer } from "./containers.js";
import { allowOtherUse } from "./cooperative-matrices.js";
import type { Family } from "./family.js";
import { emitted } from "./family.js";

const BFLOAT16 = "EXT_bfloat16";
const FLOAT8 = "EXT_float_e4m3 EXT_float_e5m2";

/** `inverse` is the type's name as it stands after "To". */
const bitcastsOf = (name: string, inverse: string, bits: number): Row[] =>
  ["Int", "Uint"].flatMap((integer) => {
    const word = integer.toLowerCase();
    return bitcasts(
      `${name}BitsTo${integer}EXT`,
      `${word}BitsTo${inverse}EXT`,
      `${name}_tN`,
      `${word}${bits}_tN`,
    );
  });

const isFloat8 = ({ encoding, width }: Type): boolean => encoding !== undefined && width === 8;

function saturatedConvert(args: Arguments): Expression {
  args.expect(2);
  const { type } = args.all[0];
  const value = args.value(1);
  const numbersOf = (whole: Type): Type => (isContainer(whole) ? whole.element : whole.scalar);
  if (!isFloat8(numbersOf(type)))
    args.refuse(0, "a float of 8 bits, or a vector or matrix of them");
  const from = numbersOf(value.type);
  const hasSameShape = isContainer(type)
    ? isContainer(value.type) &&
      (haveOneShape(type, value.type) || allowOtherUse(args.unit, type, value))
    : value.type === vectorOf(from, type.count);
  if (!hasSameShape || !(from.kind & (TypeKind.Float | TypeKind.Int)))
    args.refuse(1, "numbers in the shape of the first");
  if (value.type === type) return args.output(value);
  const op = opcodeFor([Op.FConvert, Op.ConvertSToF, Op.ConvertUToF], from);
  return args.output(
    emitted(args.tree, type, [value], (builder, operands) => {
      const conversion = builder.emit(op, type, operands);
      decorate(conversion, Decoration.SaturatedToLargestFloat8NormalConversionEXT);
      return conversion;
    }),
  );
}

/** A product of two scalars is no instruction of theirs, so it is that of two vectors. */
const dot: Build = ({ tree, result, args }) => {
  const padded = (value: Expression): Expression =>
    value.type === result
      ? tree.construct(vectorOf(result, 2), [value, tree.filled(result, 0)])
      : value;
  return tree.operation(Op.Dot, result, args.map(padded));
};

export const smallFloats = (): Family => ({
  extensions: [[NOT_WEBGL, `${BFLOAT16} ${FLOAT8}`]],
  functions: [
    [
      BFLOAT16,
      [
        ["dot", "bfloat16_t (bfloat16_tN, bfloat16_tN)", dot],
        ...bitcastsOf("bfloat16", "BFloat16", 16),
      ],
    ],
    ["EXT_float_e4m3", bitcastsOf("floate4m3", "Floate4m3", 8)],
    ["EXT_float_e5m2", bitcastsOf("floate5m2", "Floate5m2", 8)],
  ],
  specials: [special("saturatedConvertEXT", FLOAT8, saturatedConvert)],

  construct(unit, type, args) {
    const { scalar } = type;
    if (
      scalar.encoding
        ? args.some((each) => each.type.scalar === BOOL)
        : scalar === BOOL && args.some((each) => each.type.scalar.encoding)
    )
      failConstruct(unit, type, args, "convert by way of float");
    return undefined;
  },
});
