// naga has no `bitcast<vec2h>`. Halves that come out of a word only to be widened, as the scales of
// quantized weights do, are unpacked instead, which gives the same numbers.
import { mapped } from "../../base/lists.js";
import type { Builder } from "../../ir/builder.js";
import { castTo } from "../../ir/emit/casts.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Opcode } from "../../ir/opcodes.js";
import { F16, F32, isScalarOrVector, U32, vectorOf, withScalar } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../text/context.js";

const REGROUPING: readonly Opcode[] = [
  Op.CompositeConstruct,
  Op.CompositeExtract,
  Op.VectorExtractDynamic,
  Op.VectorShuffle,
];

/** Deeper than a load of a vector and a swizzle of it go. */
const MAX_DEPTH = 4;

/** One with a name stays, since the text would still declare it. */
function comesFromWords({ op, type, operands, name }: Instruction, depth = 0): boolean {
  if (name || depth > MAX_DEPTH || !isScalarOrVector(type)) return false;
  if (op === Op.Bitcast) return type.count === 2 && operands[0].type.width === 32;
  const halves = operands.filter((each) => each.type.scalar === F16);
  return (
    REGROUPING.includes(op) &&
    halves.length > 0 &&
    halves.every((each) => comesFromWords(each, depth + 1))
  );
}

function unpacked(builder: Builder, halves: Instruction): Instruction {
  const { op, type, operands } = halves;
  if (op === Op.Bitcast)
    return builder.emit(Std.UnpackHalf2x16, vectorOf(F32, 2), [castTo(builder, operands[0], U32)]);
  const widened = new Map<Instruction, Instruction>();
  // A swizzle names its vector twice.
  for (const each of new Set(operands))
    if (each.type.scalar === F16) widened.set(each, unpacked(builder, each));
  return builder.emit(
    op,
    withScalar(type, F32),
    mapped(operands, (each) => widened.get(each) ?? each),
  );
}

export function unpackHalves({ module }: TextContext): void {
  rewriteModule(module, ({ op, type, operands, name }, builder) => {
    const widens = op === Op.FConvert && type.scalar === F32 && operands[0].type.scalar === F16;
    if (!widens || !comesFromWords(operands[0])) return undefined;
    const value = unpacked(builder, operands[0]);
    value.name = name;
    return value;
  });
}
