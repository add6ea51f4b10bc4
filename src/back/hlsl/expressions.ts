// The last changes before printing: each value that HLSL cannot have inside an expression gets a
// declaration, and what HLSL has a short form for gets that.

import { lazy } from "../../base/lazy.js";
import { lanesOf } from "../../ir/emit/lanes.js";
import { Flag, Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isLocalPointer, isPlace } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { isAggregate, isBasic, Type, TypeKind, VOID } from "../../ir/types.js";
import { contains, type Rewriter } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction } from "../text/intrinsics.js";
import { globalsByFunction } from "../text/passes/handed-on.js";
import { hidingBadIndices } from "../text/passes/indices.js";
import { simplify } from "../text/passes/simplify.js";
import { HlslContext } from "./context.js";

const isSpelledOut = ({ op, type, name }: Instruction): boolean =>
  isAggregate(type) && name === "" && (op === Op.CompositeConstruct || op === Op.Constant);

const nameFor = ({ kind, name }: Type): string =>
  kind === TypeKind.Array ? "items" : name.replace(/^./, (first) => first.toLowerCase()) || "parts";

/** Whether the operands stand in the initializer of a declaration, where braces can list parts. */
const takesBraces = ({ op, type, name }: Instruction): boolean =>
  op === Op.Variable ||
  (op === Op.CopyObject && name !== "") ||
  (op === Op.CompositeConstruct && isAggregate(type));

/** A call may have effects, or a loop that only the condition keeps finite. */
const mustBeSkipped = (each: Instruction): boolean =>
  (each.op === Op.FunctionCall && !(each.operands[0].flags & Flag.Pure)) ||
  (each.op === Ir.Intrinsic && (effectOfInstruction(each) & Effect.Writes) !== 0);

/** A varying's load and store have each got a pointer, and `+=` needs them to share one. */
function reusePointer({ operands }: Instruction): void {
  const [pointer, value] = operands;
  const old = value.operands.at(0);
  const load = old?.op === Op.VectorShuffle ? old.operands[0] : old;
  if (pointer.op !== Op.AccessChain || load?.op !== Op.Load) return;
  const [read] = load.operands;
  const isSame =
    read.op === pointer.op &&
    read.type === pointer.type &&
    read.operands.every(
      (each, i) => each === pointer.operands[i] && (i === 0 || each.op === Op.Constant),
    );
  if (isSame) operands[0] = read;
}

/** The matrix of which a new one is only the upper left corner. HLSL has a cast for that. */
function truncated({ type, operands }: Instruction): Instruction | undefined {
  const sources = operands.map((column, i) => {
    const lanes = lanesOf(column);
    const {
      op,
      name,
      operands: [whole, index],
    } = lanes[0].source;
    const isPrefix = lanes.every((lane, k) => lane.source === lanes[0].source && lane.index === k);
    return isPrefix && op === Op.CompositeExtract && !name && index.value === i ? whole : undefined;
  });
  const [first] = sources;
  return first?.type.kind === type.kind && sources.every((each) => each === first)
    ? first
    : undefined;
}

function declareParts({ kept }: HlslContext, user: Instruction): void {
  for (const operand of user.operands) {
    if (!isSpelledOut(operand) || takesBraces(user)) continue;
    operand.name = nameFor(operand.type);
    if (operand.op === Op.Constant) kept.push(operand);
  }
}

/**
 * An `inout` argument may be copied in before the other arguments run. So where both a call and one
 * in its arguments have such, the inner one becomes a statement of its own.
 */
function orderingCalls({ module, ports }: HlslContext): (instruction: Instruction) => void {
  const needs = lazy(() => globalsByFunction(module, module.functions));
  const copiesOut = ({ op, operands }: Instruction): boolean =>
    op === Op.FunctionCall &&
    (operands.some(isLocalPointer) ||
      [...ports].some(([port, { direction }]) => direction && needs().get(operands[0])?.has(port)));
  const holding = new Set<Instruction>();
  return (instruction) => {
    const inner = holding.size > 0 ? instruction.operands.filter((each) => holding.has(each)) : [];
    const isCopying = copiesOut(instruction);
    if (isCopying) for (const each of inner) if (!isPlace(each)) each.name ||= "argument";
    const { op, type, name, blocks } = instruction;
    if (name || type === VOID || op === Op.Variable) return;
    if (isCopying || inner.length > 0 || blocks.some((arm) => contains(arm, copiesOut)))
      holding.add(instruction);
  };
}

export function finishingValues(context: HlslContext): Rewriter {
  const hideBadIndices = hidingBadIndices();
  const orderCalls = orderingCalls(context);
  return (instruction, builder) => {
    const { op, type, blocks } = instruction;
    const { block } = builder;
    const firstNew = block.length;
    const whole =
      op === Op.CompositeConstruct && type.kind === TypeKind.Matrix && truncated(instruction);
    const simpler = whole
      ? builder.emit(Op.FConvert, type, [whole])
      : simplify(instruction, builder);
    for (let i = firstNew; i < block.length; i++) {
      declareParts(context, block[i]);
      orderCalls(block[i]);
    }
    if (simpler) return simpler;

    if (op === Op.Store || op === Ir.StoreSwizzle) reusePointer(instruction);
    else if (op !== Op.Load) hideBadIndices(instruction, builder);
    if (op === Ir.If && type !== VOID) {
      const isEager = context.hasEagerLogic && blocks.some((arm) => contains(arm, mustBeSkipped));
      if (isEager || !isBasic(type)) instruction.name ||= "result";
    }
    declareParts(context, instruction);
    orderCalls(instruction);
    return undefined;
  };
}
