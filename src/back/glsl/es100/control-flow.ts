// ESSL 1.00 has no `switch`. Its Appendix A, which WebGL 1 enforces, allows only a `for` that counts
// between constants, and only indices that are made of constants and such counters.

import { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { extractPath } from "../../../ir/emit/paths.js";
import { typeAt } from "../../../ir/emit/places.js";
import { term } from "../../../ir/emit/term.js";
import { breakingArm, isTargetOf } from "../../../ir/flow.js";
import { type Block, bodyOf, Flag, Instruction } from "../../../ir/instruction.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../../ir/pointers.js";
import { Has, Scan } from "../../../ir/scan.js";
import { has, isTerminator, OpTrait } from "../../../ir/traits.js";
import { BOOL, I32, isScalar, Type, VOID } from "../../../ir/types.js";
import { rewrite, walk } from "../../../ir/walk.js";
import { makeExitsSingleLevel } from "../../../lower/shared/single-level-exits.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { oppositeComparison } from "../../text/print/operators.js";
import { GlslContext } from "../context.js";
import { holdsArray } from "../types.js";

const isDefault = ({ flags }: Instruction): boolean => (flags & Flag.DefaultCase) !== 0;

function chainOfIfs(
  builder: Builder,
  selector: Instruction,
  clauses: readonly Instruction[],
): void {
  for (const { operands, blocks } of clauses.filter((each) => !isDefault(each))) {
    const tests = operands.map((constant) => term(builder, selector).eq(constant));
    const construct = builder.if(tests.reduce((any, each) => any.or(each)).value);
    construct.blocks[0] = blocks[0];
    builder.block = construct.blocks[1];
  }
  builder.block.push(...(clauses.find(isDefault)?.blocks[0] ?? []));
}

/** They no longer fall through. One that is left early becomes a loop of one trip. */
export function replaceSwitches({ module }: GlslContext): void {
  function replaceIn(block: Block): Block {
    const builder = new Builder(module);
    for (const construct of block) {
      const { op, operands, blocks } = construct;
      blocks.forEach((nested, i) => (blocks[i] = replaceIn(nested)));
      if (op !== Ir.Switch) {
        builder.block.push(construct);
        continue;
      }
      builder.position = construct.position;
      const [clauses] = blocks;
      for (const {
        blocks: [body],
      } of clauses)
        if (body.at(-1)?.op === Ir.Break && body.at(-1)?.operands[0] === construct) body.pop();
      const chain: Block = [];
      builder.within(chain, () => chainOfIfs(builder, operands[0], clauses));
      if (!isTargetOf(construct, Ir.Break)) {
        builder.block.push(...chain);
        if (builder.isClosed()) break;
        continue;
      }
      if (!isTerminator(chain.at(-1)?.op ?? Op.Nop))
        chain.push(module.create(Ir.Break, VOID, [construct], construct.position));
      builder.block.push(
        Object.assign(construct, { op: Ir.Loop, operands: [], blocks: [chain, []] }),
      );
    }
    return builder.block;
  }
  for (const fn of module.functions) fn.blocks[0] = replaceIn(bodyOf(fn));
  const scan = new Scan(module);
  if (scan.features & Has.FarJump) makeExitsSingleLevel(module, scan);
}

/** Emits `for (int name = 0; name < count; name += step)`, and gives the loop and its counter. */
function countingLoop(
  builder: Builder,
  name: string,
  count: number,
  step: number,
): [Instruction, Instruction] {
  const { module } = builder;
  const counter = builder.variable(name, I32, module.int(0));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () =>
    builder.breakUnless(term(builder, builder.load(counter)).lt(count).value, loop),
  );
  builder.within(loop.blocks[1], () =>
    builder.store(counter, builder.emit(Op.IAdd, I32, [builder.load(counter), module.int(step)])),
  );
  return [loop, counter];
}

const STEPS: readonly Opcode[] = [Op.IAdd, Op.ISub, Op.FAdd, Op.FSub];
const INDEX_ARITHMETIC: readonly Opcode[] = [Op.IAdd, Op.ISub, Op.IMul, Op.SDiv, Op.SNegate];

/** Of one function. */
class Restrictions {
  /** Of the loops that have the form. */
  private readonly counters = new Set<Instruction>();
  /** How often each variable is named. */
  private readonly uses = new Map<Instruction, number>();

  constructor(
    private readonly context: GlslContext,
    fn: Instruction,
  ) {
    walk(bodyOf(fn), ({ operands }) => {
      for (const operand of operands)
        if (operand.op === Op.Variable) this.uses.set(operand, (this.uses.get(operand) ?? 0) + 1);
    });
  }

  fitLoops(block: Block): Block {
    const builder = new Builder(this.context.module);
    for (const instruction of block) {
      const { op, blocks } = instruction;
      const counter =
        op === Ir.Loop ? this.counterOf(instruction, builder.block.at(-1)) : undefined;
      blocks.forEach((nested, i) => (blocks[i] = this.fitLoops(nested)));
      builder.position = instruction.position;
      if (counter) this.counters.add(counter);
      if (op === Ir.Loop && !counter) this.disguise(builder, instruction);
      else builder.block.push(instruction);
    }
    return builder.block;
  }

  /** An access whose index is not allowed searches for it in a loop, whose counter is. */
  fitIndices(instruction: Instruction, builder: Builder): Instruction | null | undefined {
    const { op, type, operands } = instruction;
    const [first] = operands;
    if (op === Op.VectorExtractDynamic || op === Ir.ExtractDynamic)
      return this.search(builder, first.type, [operands[1]], type, (path) =>
        extractPath(builder, first, path),
      );
    if (op !== Op.Load && op !== Op.Store && op !== Ir.StoreSwizzle) return undefined;
    const [root, indices] = [rootOf(first), indicesOf(first)];
    const isFree =
      root.type.storage === StorageClass.UniformConstant && this.context.entry.stage === "vertex";
    if (isFree || indices.every(isFixed)) return undefined;
    const result = this.search(builder, root.type.element, indices, type, (path) =>
      builder.emit(op, type, [builder.access(root, path), ...operands.slice(1)]),
    );
    return type === VOID ? null : result;
  }

  private search(
    builder: Builder,
    whole: Type,
    indices: readonly Instruction[],
    type: Type,
    access: (path: Instruction[]) => Instruction,
  ): Instruction {
    const open = indices.findIndex((index) => !this.isAllowed(index));
    // A copy that is used only here is sure to print here, and not as a temporary.
    if (open < 0) return access(indices.map((index) => copied(builder, index)));
    if (holdsArray(type))
      this.context.refuse("way to pass an array at an index that varies", builder.position);
    const { count } = indices.slice(0, open).reduce(typeAt, whole);
    const result =
      type === VOID ? undefined : builder.variable("element", type, builder.module.null(type));
    const [loop, counter] = countingLoop(builder, "k", count, 1);
    this.counters.add(counter);
    builder.within(loop.blocks[0], () => {
      const isIt = term(builder, builder.load(counter)).eq(indices[open]);
      builder.within(builder.if(isIt.value).blocks[0], () => {
        const path = indices.map((index, i) => (i === open ? builder.load(counter) : index));
        const found = this.search(builder, whole, path, type, access);
        if (result) builder.store(result, found);
      });
    });
    return result ? builder.load(result) : loop;
  }

  private isAllowed(index: Instruction): boolean {
    const { op, operands } = index;
    if (op === Op.Load) return this.counters.has(operands[0]);
    return (
      isFixed(index) ||
      (INDEX_ARITHMETIC.includes(op) && operands.every((each) => this.isAllowed(each)))
    );
  }

  /** Of a loop that prints as `for (T i = a; i < b; i += c)`, where nothing else changes `i`. */
  private counterOf(loop: Instruction, counter: Instruction | undefined): Instruction | undefined {
    const [[tested, test, exit], step] = loop.blocks;
    const [old, next, store] = step;
    if (
      counter?.op !== Op.Variable ||
      !isScalar(counter.type.element) ||
      !exit ||
      step.length !== 3
    )
      return undefined;
    const reads = (load: Instruction): boolean =>
      load.op === Op.Load && load.operands[0] === counter && load.name === "";
    const combines = ({ operands, name }: Instruction, load: Instruction): boolean =>
      reads(load) && operands[0] === load && operands[1]?.op === Op.Constant && name === "";
    const hasForm =
      counter.operands[0]?.op === Op.Constant &&
      combines(test, tested) &&
      has(test.op, OpTrait.Logical) &&
      exit.operands[0] === test &&
      (breakingArm(exit) === 1 || (breakingArm(exit) === 0 && oppositeComparison(test.op))) &&
      combines(next, old) &&
      STEPS.includes(next.op) &&
      store.op === Op.Store &&
      store.operands[0] === counter &&
      store.operands[1] === next;
    if (!hasForm) return undefined;
    let loads = 0;
    let isShared = false;
    walk([loop], (each) => {
      if (each.op === Op.Load && each.operands[0] === counter) loads++;
      isShared ||=
        each !== test &&
        each !== exit &&
        each.operands.some((operand) => operand === tested || operand === test);
    });
    return loads + 1 === this.uses.get(counter) && !isShared ? counter : undefined;
  }

  /** A counter that never moves gives any loop the form, and its own tests end it. */
  private disguise(builder: Builder, original: Instruction): void {
    const { module } = builder;
    const [body, continuing] = original.blocks;
    const isSkipped = continuing.length > 0 && isTargetOf(original, Ir.Continue);
    const isLater = isSkipped && builder.variable("isLater", BOOL, module.constant(BOOL, false));
    const [loop] = countingLoop(builder, "forever", 1, 0);
    builder.within(loop.blocks[0], () => {
      // What a `continue` must still run runs at the start of the next trip.
      if (isLater) {
        builder.if(builder.load(isLater)).blocks[0] = continuing;
        builder.store(isLater, module.constant(BOOL, true));
      }
      builder.block.push(...body);
      if (!isLater && !builder.isClosed()) builder.block.push(...continuing);
    });
    walk(loop.blocks[0], ({ operands }) => operands[0] === original && (operands[0] = loop));
  }
}

const isFixed = ({ op }: Instruction): boolean => op === Op.Constant || op === Op.ConstantNull;

const copied = (builder: Builder, index: Instruction): Instruction =>
  isFixed(index) || index.op === Op.Variable
    ? index
    : builder.emit(
        index.op,
        index.type,
        index.operands.map((operand) => copied(builder, operand)),
      );

export function fitLoopsAndIndices(context: GlslContext): void {
  const { module } = context;
  for (const fn of module.functions) {
    // A local's name for a constant is no constant here.
    rewrite(module, fn, ({ op, operands }) =>
      op === Op.CopyObject && operands[0].op === Op.Constant && isScalar(operands[0].type)
        ? operands[0]
        : undefined,
    );
    const restrictions = new Restrictions(context, fn);
    fn.blocks[0] = restrictions.fitLoops(bodyOf(fn));
    rewrite(
      module,
      fn,
      keepingNames((instruction, builder) => restrictions.fitIndices(instruction, builder)),
    );
  }
}
