// What numbers an integer can hold. It follows constants, masks and the counters of loops, which is
// enough to leave most arithmetic on indices as the user wrote it.

import { breakingArm } from "../../ir/flow.js";
import { bodyOf, Instruction, numberOf, type Value } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { isLocalPointer } from "../../ir/pointers.js";
import { F32, Type, TypeKind } from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { contains, walk } from "../../ir/walk.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { oppositeComparison } from "../text/print/operators.js";

/** Both ends belong to it. For a vector it holds every component. */
export type Range = readonly [least: number, most: number];

const typeRanges = /* @__PURE__ */ new Map<Type, Range>();

export function rangeOfType({ scalar }: Type): Range {
  let range = typeRanges.get(scalar);
  if (range) return range;
  const { width, signed } = scalar;
  range = signed ? [-(2 ** (width - 1)), 2 ** (width - 1) - 1] : [0, 2 ** width - 1];
  typeRanges.set(scalar, range);
  return range;
}

/** A range near the ends of 64 bits is not exact, so it fits nothing. */
export function fits([least, most]: Range, type: Type): boolean {
  const [low, high] = rangeOfType(type);
  return (
    least >= Math.max(low, -Number.MAX_SAFE_INTEGER) &&
    most <= Math.min(high, Number.MAX_SAFE_INTEGER)
  );
}

const spanOf = (numbers: readonly number[]): Range => [Math.min(...numbers), Math.max(...numbers)];

/** Each gives the range of the true result, which may not fit the type. */
const RULES: Partial<Record<Opcode, (a: Range, b: Range) => Range | false>> = {
  [Op.CopyObject]: (a) => a,
  [Op.Bitcast]: (a) => a,
  [Op.SConvert]: (a) => a,
  [Op.UConvert]: (a) => a,
  [Ir.Splat]: (a) => a,
  [Op.CompositeExtract]: (a) => a,
  [Op.SNegate]: (a) => [-a[1], -a[0]],
  [Op.IAdd]: (a, b) => [a[0] + b[0], a[1] + b[1]],
  [Op.ISub]: (a, b) => [a[0] - b[1], a[1] - b[0]],
  [Op.IMul]: (a, b) => spanOf([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]]),
  [Op.SDiv]: (a, b) => b[0] > 0 && spanOf([0, Math.trunc(a[0] / b[0]), Math.trunc(a[1] / b[0])]),
  [Op.UDiv]: (a, b) => b[0] > 0 && [0, Math.trunc(a[1] / b[0])],
  [Op.SRem]: (a, b) => b[0] > 0 && [a[0] < 0 ? 1 - b[1] : 0, b[1] - 1],
  [Op.SMod]: (_, b) => b[0] > 0 && [0, b[1] - 1],
  [Op.UMod]: (_, b) => b[0] > 0 && [0, b[1] - 1],
  [Op.BitwiseAnd]: (a, b) =>
    (a[0] >= 0 || b[0] >= 0) && [
      0,
      Math.min(...[a, b].filter(([least]) => least >= 0).map(([, most]) => most)),
    ],
  [Op.ShiftLeftLogical]: (a, b) => a[0] >= 0 && b[0] >= 0 && [0, a[1] * 2 ** b[1]],
  [Op.ShiftRightLogical]: (a, b) => b[0] >= 0 && b[1] < 32 && [0, Math.floor(a[1] / 2 ** b[0])],
  [Std.SMin]: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  [Std.UMin]: (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
  [Std.SMax]: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
  [Std.UMax]: (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
};

/** For a loop that goes on while `counter op bound`: its direction, and how far short it stops. */
const TESTS: Partial<Record<Opcode, readonly [direction: 1 | -1, gap: number]>> = {
  [Op.SLessThan]: [1, 1],
  [Op.ULessThan]: [1, 1],
  [Op.SLessThanEqual]: [1, 0],
  [Op.ULessThanEqual]: [1, 0],
  [Op.SGreaterThan]: [-1, 1],
  [Op.UGreaterThan]: [-1, 1],
  [Op.SGreaterThanEqual]: [-1, 0],
  [Op.UGreaterThanEqual]: [-1, 0],
  [Op.FOrdLessThan]: [1, 0],
  [Op.FOrdLessThanEqual]: [1, 0],
  [Op.FOrdGreaterThan]: [-1, 0],
  [Op.FOrdGreaterThanEqual]: [-1, 0],
};

const STEPS: Partial<Record<Opcode, 1 | -1>> = {
  [Op.IAdd]: 1,
  [Op.FAdd]: 1,
  [Op.ISub]: -1,
  [Op.FSub]: -1,
};

/** Below so many steps, each one changes a float. */
const EXACT_STEPS = 2 ** 22;

/** Of one function. It must be shown the instructions in order. */
export class Ranges {
  private readonly known = new Map<Instruction, Range>();
  /** For each local: the instructions that may change it. */
  private readonly writes = new Map<Instruction, Instruction[]>();

  constructor(fn: Instruction) {
    walk(bodyOf(fn), (instruction) => {
      if (instruction.op === Op.Load) return;
      for (const operand of instruction.operands) {
        if (operand.op !== Op.Variable || !isLocalPointer(operand)) continue;
        if (!this.writes.has(operand)) this.writes.set(operand, []);
        this.writes.get(operand)?.push(instruction);
      }
    });
  }

  of(value: Instruction): Range {
    if (value.op !== Op.Constant) return this.known.get(value) ?? rangeOfType(value.type);
    if (typeof value.value === "number") return [value.value, value.value];
    return spanOf(scalarsOf(value.value as Value).map(Number));
  }

  /** Works out an integer's range, and tells whether it has one without wrapping around. */
  note(value: Instruction): boolean {
    const range = this.trueRange(value);
    if (!range || !fits(range, value.type)) return false;
    this.known.set(value, range);
    return true;
  }

  /** For what takes the place of a value. */
  pass(from: Instruction, to: Instruction): void {
    if (this.known.has(from)) this.known.set(to, this.of(from));
  }

  /** Notes the range of a loop's counter, if it has one that only moves toward its bound. */
  isFinite(loop: Instruction): boolean {
    const [body, continuing] = loop.blocks;
    const at = body.findIndex(({ blocks }) => blocks.length > 0);
    const exit = at < 0 ? -1 : breakingArm(body[at]);
    if (exit < 0) return false;
    const { op, operands } = body[at].operands[0];
    const [direction, gap] = TESTS[(exit === 1 ? op : oppositeComparison(op)) as Opcode] ?? [];
    const [tested, bound] = operands;
    if (!direction || tested.op !== Op.Load || !body.includes(tested)) return false;

    const [counter] = tested.operands;
    const writes = this.writes.get(counter) ?? [];
    const store = continuing.find((each) => each.op === Op.Store && each.operands[0] === counter);
    if (!store || writes.length === 0) return false;
    const isOther = (each: Instruction): boolean =>
      each !== store && each.op !== Op.Load && each.operands.includes(counter);
    if (writes.length > 1 && contains([loop], isOther)) return false;
    const next = store.operands[1];
    const [old, stride] = next.operands;
    const isOwn = old?.op === Op.Load && old.operands[0] === counter && continuing.includes(old);
    if (!isOwn || stride?.op !== Op.Constant) return false;
    const step = (STEPS[next.op] ?? 0) * numberOf(stride);
    if (!(step * direction > 0)) return false;

    const start = writes.length === 1 ? counter.operands.at(0) : undefined;
    if (tested.type.kind === TypeKind.Float) {
      const isNear = (end: Instruction | undefined): boolean =>
        end?.op === Op.Constant && Math.abs(numberOf(end) / step) < EXACT_STEPS;
      return tested.type === F32 && isNear(start) && isNear(bound);
    }
    const first = start ? this.of(start) : rangeOfType(tested.type);
    const last = this.of(bound)[Number(direction > 0)] - direction * (gap as number);
    if (!fits([last + step, last + step], tested.type)) return false;
    const range: Range =
      direction > 0 ? [Math.min(first[0], last), last] : [last, Math.max(first[1], last)];
    walk([...body.slice(at), ...continuing.slice(0, continuing.indexOf(store))], (each) => {
      if (each.op === Op.Load && each.operands[0] === counter) this.known.set(each, range);
    });
    return true;
  }

  private trueRange(value: Instruction): Range | false {
    const { op, operands } = value;
    const [first, second = first] = operands;
    if (op === Op.Load) {
      const isFixed = first.op === Op.Variable && isLocalPointer(first) && !this.writes.has(first);
      return (
        this.known.get(value) ??
        (isFixed && first.operands.length > 0 && this.of(first.operands[0]))
      );
    }
    const rule = RULES[op];
    const isInteger = ({ type }: Instruction): boolean => type.scalar.kind === TypeKind.Int;
    if (!rule || !isInteger(first) || (op === Op.Bitcast && first.type.count !== value.type.count))
      return false;
    return rule(this.of(first), this.of(isInteger(second) ? second : first));
  }
}
