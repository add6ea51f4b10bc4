// Integers of 8, 16 and 64 bits, and doubles that are only moved. A first trip leaves only operations
// that move such numbers, and a second gives them the types of their carriers.
import type { Builder } from "../../../ir/builder.js";
import { castTo, converted } from "../../../ir/emit/casts.js";
import { lowerSwizzleStore } from "../../../ir/emit/composites.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { type Term, term, terms } from "../../../ir/emit/term.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { isPlace, rootOf } from "../../../ir/pointers.js";
import { hasLayout } from "../../../ir/resources.js";
import { has, OpTrait } from "../../../ir/traits.js";
import {
  BOOL,
  containsType,
  F32,
  F64,
  holdsOdd,
  isOdd,
  type Type,
  TypeKind,
  U32,
} from "../../../ir/types.js";
import { isVarying } from "../../../ir/varyings.js";
import { emitRewritten, rewrite, walkModule } from "../../../ir/walk.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { type Expander, expansionOf } from "../passes/expansions.js";
import { extraExpansionOf } from "../passes/extra-expansions.js";
import { callHelper, type Helper } from "../passes/helpers.js";
import { fitSigns } from "../passes/signs.js";
import { isAllOdd } from "../passes/stored-forms.js";
import { bitCast, fromLanes, lanes, resized } from "./bit-casts.js";
import { isWide, retype } from "./carriers.js";
import { computeNarrow } from "./narrow-integers.js";
import { acrossSubgroup, wideOperations } from "./wide-integers.js";

/** With those of the traits `Structure` and `MovesParts`, they do not look at a number. */
const MOVES: readonly Opcode[] = [
  ...[Op.Variable, Op.Load, Op.Store, Ir.StoreSwizzle, Op.AccessChain, Op.CopyObject, Op.Select],
  ...[Op.FunctionCall, Op.ReturnValue, Op.ExtInst, Op.ExpectKHR],
];
const INDEXED: readonly Opcode[] = [Op.AccessChain, Op.VectorExtractDynamic, Ir.ExtractDynamic];
const BIT_CASTS: readonly Opcode[] = [Op.Bitcast, Std.PackDouble2x32, Std.UnpackDouble2x32];
const EXTENDED: readonly Opcode[] = [Op.IAddCarry, Op.ISubBorrow, Op.UMulExtended, Op.SMulExtended];

/** How many of an operation's last operands are counts, which may have any width. */
const COUNTS: Partial<Record<Opcode, number>> = {
  [Op.ShiftLeftLogical]: 1,
  [Op.ShiftRightLogical]: 1,
  [Op.ShiftRightArithmetic]: 1,
  [Op.BitFieldInsert]: 2,
  [Op.BitFieldSExtract]: 2,
  [Op.BitFieldUExtract]: 2,
};

const isWideVector = (type: Type): boolean => isWide(type) && type.kind === TypeKind.Vector;

class NumberLowering implements Expander {
  readonly rewriter = keepingNames((instruction, builder) => this.lower(instruction, builder));

  constructor(private readonly context: TextContext) {}

  call(builder: Builder, helper: Helper, type: Type, args: readonly Instruction[]): Instruction {
    return callHelper(this.context, builder, helper, type, args, this.rewriter);
  }

  private lower(instruction: Instruction, builder: Builder): Instruction | null | undefined {
    const { op, type, operands, position } = instruction;
    const odd = [instruction, ...operands].map((each) => each.type.scalar).filter(isOdd);
    if (odd.length === 0) return undefined;
    const again = (emit: () => Instruction): Instruction =>
      emitRewritten(builder, this.rewriter, emit);
    if (MOVES.includes(op) || has(op, OpTrait.Structure | OpTrait.MovesParts))
      return this.move(instruction, builder, again);
    if (BIT_CASTS.includes(op)) return bitCast(term(builder, operands[0]), type).value;

    const widest = Math.max(...odd.map(({ width }) => width));
    if (has(op, OpTrait.Atomic)) this.context.refuse(`atomics on ${widest} bits`, position);
    if (EXTENDED.includes(op))
      this.context.refuse(`extended arithmetic on ${widest} bits`, position);
    if (has(op, OpTrait.Subgroup) && widest === 64)
      return again(() => this.subgroup(instruction, builder));
    if (odd.includes(F64)) this.context.refuse("arithmetic on 64-bit floats", position);
    const expansion = has(op, OpTrait.IntegerDot) && (expansionOf(op) ?? extraExpansionOf(op));
    if (expansion) return again(() => expansion(builder, instruction, this));
    const isWidened = isWideVector(type) || operands.some((each) => isWideVector(each.type));
    if (isWidened) return again(() => this.byLanes(instruction, builder));
    if (op === Op.SConvert || op === Op.UConvert)
      return resized(term(builder, operands[0]), type, op === Op.SConvert).value;
    return widest === 64
      ? again(() => this.computeWide(instruction, builder))
      : computeNarrow(builder, instruction).value;
  }

  /** A vector of 64 bits becomes an array, so it loses what only vectors have. */
  private move(
    instruction: Instruction,
    builder: Builder,
    again: (emit: () => Instruction) => Instruction,
  ): Instruction | null | undefined {
    const { op, type, operands } = instruction;
    if (op === Ir.Switch && isWide(operands[0].type))
      operands[0] = again(() => numberCases(builder, instruction));
    for (let i = 1; INDEXED.includes(op) && i < operands.length; i++)
      if (isWide(operands[i].type)) operands[i] = again(() => converted(builder, operands[i], U32));
    if (op === Op.VectorExtractDynamic && isWide(type)) instruction.op = Ir.ExtractDynamic;
    if (op === Ir.StoreSwizzle && isWide(operands[1].type)) {
      again(() => lowerSwizzleStore(builder, instruction) ?? operands[1]);
      return null;
    }
    if (!isWideVector(type)) return undefined;
    const partsOf = (values: Instruction[]): Instruction[] =>
      terms(builder, values)
        .flatMap(lanes)
        .map(({ value }) => value);
    switch (op) {
      case Op.Select:
        return operands[0].type === BOOL
          ? undefined
          : again(() => this.byLanes(instruction, builder));
      case Ir.Splat:
        return builder.construct(type, new Array<Instruction>(type.count).fill(operands[0]));
      case Op.CompositeConstruct:
        return builder.construct(type, partsOf(operands));
      case Op.VectorShuffle: {
        const parts = partsOf(operands.slice(0, 2));
        return builder.construct(
          type,
          operands.slice(2).map((index) => parts[numberOf(index)] ?? parts[0]),
        );
      }
      default:
        return undefined;
    }
  }

  private byLanes({ op, type, operands }: Instruction, builder: Builder): Instruction {
    const count = Math.max(...operands.map((each) => each.type.count));
    const parts = Array.from({ length: count }, (_, i) => {
      const args = terms(builder, operands).map(
        (each) => (each.type.count > 1 ? each.slice(i, 1) : each).value,
      );
      return term(builder, builder.emit(op, type.scalar, args));
    });
    if (op === Op.GroupNonUniformAllEqual) return parts.reduce((all, each) => all.and(each)).value;
    return fromLanes(type, parts).value;
  }

  private subgroup(instruction: Instruction, builder: Builder): Instruction {
    const { op, type, operands, position } = instruction;
    const at = operands.findIndex((each) => isWide(each.type));
    if (at >= 0 && isWideVector(operands[at].type)) return this.byLanes(instruction, builder);
    const across = (op: Opcode, words: Term): Term =>
      term(
        builder,
        builder.emit(
          op,
          isWide(type) ? words.type : type,
          operands.map((each, i) => (i === at ? words.value : each)),
        ),
      );
    const result = at >= 0 && acrossSubgroup(op, term(builder, operands[at]), across);
    return result
      ? result.value
      : this.context.refuse("such subgroup operation on 64 bits", position);
  }

  private computeWide(instruction: Instruction, builder: Builder): Instruction {
    const { op, type, operands, position } = instruction;
    const firstCount = operands.length - (COUNTS[op] ?? 0);
    for (let i = firstCount; i < operands.length; i++)
      operands[i] = converted(builder, operands[i], U32);
    if (![instruction, ...operands].some((each) => isWide(each.type)))
      return builder.emit(op, type, operands);
    const operation =
      wideOperations()[op] ?? this.context.refuse("such operation on 64 bits", position);
    const fitted = fitSigns(builder, instruction, {
      ...this.context.target,
      countsAreSigned: false,
    });
    const computed = type.kind === TypeKind.Float ? F32 : fitted;
    const result =
      typeof operation === "function"
        ? operation(terms(builder, operands), builder, computed).value
        : this.call(builder, operation, computed, operands);
    return type.kind === TypeKind.Float
      ? converted(builder, result, type)
      : castTo(builder, result, type);
  }
}

/** Gives the cases the numbers from 1, and gives the number that the selector chooses, or 0. */
function numberCases(builder: Builder, { operands, blocks }: Instruction): Instruction {
  const { module } = builder;
  let chosen = term(builder, module.uint(0));
  let count = 0;
  for (const clause of blocks[0]) {
    clause.operands = clause.operands.map((constant) => {
      chosen = chosen.filled(++count).where(term(builder, operands[0]).eq(constant), chosen);
      return module.uint(count);
    });
  }
  return chosen.value;
}

/** The buffers in which such a number is accessed. */
export function findOddBuffers(module: Module): Set<Instruction> {
  const found = new Set<Instruction>();
  walkModule(module, (instruction) => {
    const [pointer = instruction, member] = instruction.operands;
    const { kind, storage, element } = pointer.type;
    if (kind !== TypeKind.Pointer || !hasLayout(storage) || isPlace(instruction)) return;
    // An array keeps its stride if some of its element is left to pad.
    const isNeeded =
      instruction.op === Op.ArrayLength
        ? isAllOdd(element.members[numberOf(member)].type)
        : holdsOdd(element);
    if (isNeeded) found.add(rootOf(pointer));
  });
  return found;
}

export function emulateNumbers(context: TextContext): void {
  const { module } = context;
  const takesMoreLocations = (type: Type): boolean => type.scalar === F64 || isWideVector(type);
  for (const { type, position } of context.usedGlobals().filter(isVarying))
    if (containsType(type.element, takesMoreLocations))
      context.refuse("inputs or outputs that are doubles, or vectors of 64 bits", position);
  const { rewriter } = new NumberLowering(context);
  for (const fn of [...module.functions]) rewrite(module, fn, rewriter);
  retype(module);
}
