// The expansions that the small imports leave out: of saturating dot products, and of what WGSL has.

import { lazy } from "../../../base/lazy.js";
import { castTo, withSign } from "../../../ir/emit/casts.js";
import { byLanes } from "../../../ir/emit/lanes.js";
import { term } from "../../../ir/emit/term.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { childType, I32, U32 } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { asOpcode, called, type Expansion, inline } from "./expansions.js";
import { FREXP_EXPONENT, FREXP_FRACTION, LDEXP } from "./float-helpers.js";
import {
  BIT_COUNT,
  BIT_REVERSE,
  EXTRACT_BITS,
  HIGHEST_BIT,
  INSERT_BITS,
  LOWEST_BIT,
  packing,
  SATURATING_ADD,
  unpacking,
} from "./integer-helpers.js";

const accumulating =
  (dot: Op): Expansion =>
  (builder, { type, operands }, expander) => {
    const [a, b, total, ...format] = operands;
    const args = [builder.emit(dot, type, [a, b, ...format]), total].map((each) =>
      withSign(builder, each, dot !== Op.UDot),
    );
    return castTo(builder, expander.call(builder, SATURATING_ADD, args[0].type, args), type);
  };

const expansions = lazy((): Partial<Record<Opcode, Expansion>> => ({
  [Op.SDotAccSat]: accumulating(Op.SDot),
  [Op.UDotAccSat]: accumulating(Op.UDot),
  [Op.SUDotAccSat]: accumulating(Op.SUDot),

  [Op.QuantizeToF16]: (builder, { operands }) =>
    byLanes(builder, operands, (lane) => {
      const pair = term(builder, builder.splat(lane, 2));
      return pair.emit(Std.PackHalf2x16, U32).emit(Std.UnpackHalf2x16, pair.type).at(0).value;
    }),
  [Std.Ldexp]: called(LDEXP),
  [Std.FrexpStruct]: (builder, { type, operands }, expander) =>
    builder.construct(
      type,
      [FREXP_FRACTION, FREXP_EXPONENT].map((helper, i) =>
        expander.call(builder, helper, childType(type, i), operands),
      ),
    ),

  [Op.BitCount]: called(BIT_COUNT),
  [Op.BitReverse]: called(BIT_REVERSE),
  [Std.FindILsb]: called(LOWEST_BIT),
  [Std.FindSMsb]: called(HIGHEST_BIT),
  [Std.FindUMsb]: called(HIGHEST_BIT),
  [Op.BitFieldSExtract]: called(EXTRACT_BITS),
  [Op.BitFieldUExtract]: called(EXTRACT_BITS),
  [Op.BitFieldInsert]: called(INSERT_BITS),
  [Std.PackUnorm4x8]: called(packing("pack_unorm", 0, 255)),
  [Std.PackSnorm4x8]: called(packing("pack_snorm", -1, 127)),
  [Std.UnpackUnorm4x8]: called(unpacking("unpack_unorm", U32, 255)),
  [Std.UnpackSnorm4x8]: called(unpacking("unpack_snorm", I32, 127)),

  // A plain derivative may be either a fine or a coarse one.
  [Op.DPdxFine]: asOpcode(Op.DPdx),
  [Op.DPdxCoarse]: asOpcode(Op.DPdx),
  [Op.DPdyFine]: asOpcode(Op.DPdy),
  [Op.DPdyCoarse]: asOpcode(Op.DPdy),
  [Op.FwidthFine]: asOpcode(Op.Fwidth),
  [Op.FwidthCoarse]: asOpcode(Op.Fwidth),
  [Std.Fma]: inline(([a, b, c]) => a.times(b).plus(c)),
}));

export const extraExpansionOf = (op: Opcode): Expansion | undefined => expansions()[op];
