// Computes an operation on constants, for every front end, the optimizer and the text back ends, so
// that all of them agree. It tells its caller of overflow and the like, since each language has its own
// verdict on those.
import { lazy } from "../../base/lazy.js";
import { mapped } from "../../base/lists.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { Scalar, Value } from "../instruction.js";
import { Ir, type Opcode } from "../opcodes.js";
import { childType, isComposite, type Type, TypeKind } from "../types.js";
import { fitScalar } from "../values.js";
import { floatRules } from "./floats.js";
import { integerRules } from "./integers.js";
import { packingRules } from "./packing.js";
import { type Constant, Hazard, type Report, type Rule } from "./rule.js";
import { vectorRules } from "./vectors.js";

export { type Constant, Hazard } from "./rule.js";

const rules = lazy(
  () =>
    new Map<Opcode, Rule>([
      ...floatRules(),
      ...integerRules(),
      ...vectorRules(),
      ...packingRules(),
    ]),
);

/** Rules compute exactly, or in doubles. This brings their result into its type. */
function fit(value: Value, type: Type, report: Report): Value {
  if (isComposite(type)) {
    return (value as Value[]).map((part, i) => fit(part, childType(type, i), report));
  }
  const fitted = fitScalar(value as Scalar, type);
  if (type.kind === TypeKind.Float && !Number.isFinite(fitted)) report(Hazard.NotFinite);
  if (
    type.kind === TypeKind.Int &&
    fitted !== value &&
    BigInt(fitted) !== BigInt(value as Scalar)
  ) {
    report(Hazard.Wrapped);
  }
  return fitted;
}

function inserted(composite: Value, path: readonly Value[], part: Value): Value {
  if (path.length === 0) return part;
  const parts = composite as Value[];
  return parts.map((old, i) => (i === path[0] ? inserted(old, path.slice(1), part) : old));
}

/** The operations that only move values, which need no fitting. */
function rearrange(op: Opcode, type: Type, values: Value[]): Value | undefined {
  const parts = values[0] as Value[];
  switch (op) {
    case Op.CopyObject:
    case Op.CopyLogical:
      return parts;
    case Ir.Splat:
      return new Array<Value>(type.count).fill(values[0]);
    case Op.CompositeConstruct:
      return type.kind === TypeKind.Vector && values.length < type.count ? values.flat() : values;
    case Op.CompositeExtract:
    case Op.VectorExtractDynamic:
    case Ir.ExtractDynamic:
      return values.reduce(
        (whole, index) => (whole as Value[] | undefined)?.[Number(index)] as Value,
      );
    case Op.CompositeInsert:
      return inserted(values[1], values.slice(2), values[0]);
    case Op.VectorInsertDynamic:
      return inserted(parts, [Number(values[2])], values[1]);
    case Op.VectorShuffle: {
      const both = parts.concat(values[1]);
      return values.slice(2).map((index) => both[index as number] ?? both[0]);
    }
    case Op.Select:
      if (!Array.isArray(parts)) return parts ? values[1] : values[2];
      return parts.map((chosen, i) => (values[chosen ? 1 : 2] as Value[])[i]);
    default:
      return undefined;
  }
}

/** Most folding is arithmetic on two indices or two floats, which needs no bigint and no table. */
function evaluateQuickly(
  op: Opcode,
  type: Type,
  a: Value | undefined,
  b: Value | undefined,
): Scalar | undefined {
  if (type.width !== 32 || typeof a !== "number" || typeof b !== "number") return undefined;
  switch (op) {
    case Op.IAdd:
    case Op.FAdd:
      return fitScalar(a + b, type);
    case Op.ISub:
    case Op.FSub:
      return fitScalar(a - b, type);
    case Op.IMul:
      return fitScalar(Math.imul(a, b), type);
    case Op.FMul:
      return fitScalar(a * b, type);
    case Op.SDiv:
      return b === 0 ? undefined : fitScalar((a | 0) / (b | 0), type);
    default:
      return undefined;
  }
}

/**
 * The result, or undefined if the opcode cannot be computed at compile time. Every operand must
 * have a value. A hazardous operation still gives a result, and the caller decides what it is worth.
 */
export function evaluate(
  op: Opcode,
  type: Type,
  operands: readonly Constant[],
  report: Report = ignore,
): Value | undefined {
  const quick =
    operands.length === 2 && report === ignore
      ? evaluateQuickly(op, type, operands[0].value, operands[1].value)
      : undefined;
  if (quick !== undefined) return quick;
  const values = mapped(operands, valueOf);
  const moved = rearrange(op, type, values);
  if (moved !== undefined) return moved;
  const rule = rules().get(op);
  return rule && fit(rule(values, operands[0].type, type, report), type, report);
}

const valueOf = ({ value }: Constant): Value => value as Value;

function ignore(): void {}
