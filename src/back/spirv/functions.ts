// Writes functions, flattening the IR's constructs into SPIR-V's blocks. Every jump must name the
// innermost construct that it can. Code that cannot be reached is left out.
import { breakingArm } from "../../ir/flow.js";
import {
  type Block,
  bodyOf,
  Flag,
  type Instruction,
  numberOf,
  type Scalar,
} from "../../ir/instruction.js";
import { Ir, isFloating, isTerminator } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import { Op, OperandKind, Std, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { instructionTable } from "../../spirv/grammar/grammar.js";
import { requireInstruction } from "./capabilities.js";
import type { DebugInfo } from "./debug.js";
import { type Declarations, numberWords } from "./declarations.js";
import { Section } from "./section.js";

class Label {
  isReached = false;
  constructor(readonly id: number) {}
}

/** Where jumps go in the construct that is being written. */
interface Targets {
  readonly exit?: Label;
  readonly continuing?: Label;
  readonly nextCase?: Label;
}

/** The value of `current` after a terminator. */
const UNREACHABLE = 0;

const hasResultOperand = (op: Op): boolean =>
  instructionTable().get(op)?.operands[0]?.kind === OperandKind.IdResultType;

export class FunctionWriter {
  /** Each function is two sections, because its variables are found as its code is written. */
  readonly sections: Section[] = [];
  private head = new Section();
  private code = new Section();
  /** The id of the block that is being written. */
  private current = UNREACHABLE;
  private loopDepth = 0;
  private std450 = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly debug: DebugInfo | undefined,
  ) {}

  write(fn: Instruction): void {
    const { declarations } = this;
    const head = (this.head = new Section());
    const code = (this.code = new Section());
    this.sections.push(head, code);

    const control = (fn.value as number | undefined) ?? 0;
    declarations.needs.position = fn.position;
    head.begin(Op.Function).word(declarations.typeId(fn.type)).word(declarations.wordOf(fn));
    head.word(control).word(declarations.functionTypeId(fn)).end();
    for (const parameter of fn.operands) {
      head.begin(Op.FunctionParameter).word(declarations.typeId(parameter.type));
      head.word(declarations.defineHolder(parameter)).end();
    }
    this.current = declarations.newId();
    head.begin(Op.Label).word(this.current).end();
    this.debug?.startBlock();

    this.block(bodyOf(fn), {});
    if (this.current !== UNREACHABLE)
      code.begin(fn.type === VOID ? Op.Return : Op.Unreachable).end();
    code.begin(Op.FunctionEnd).end();
  }

  /** Writes the first `end` instructions of a block. A `Yield` is left to the enclosing `If`. */
  private block(block: Block, targets: Targets, end = block.length): void {
    for (let i = 0; i < end && this.current !== UNREACHABLE; i++) {
      const instruction = block[i];
      this.declarations.needs.position = instruction.position;
      this.debug?.markLine(this.code, instruction.position);
      switch (instruction.op) {
        case Op.Variable:
          this.variable(instruction);
          break;
        case Ir.If:
          this.if(instruction, targets);
          break;
        case Ir.Loop:
          this.loop(instruction);
          break;
        case Ir.Switch:
          this.switch(instruction, targets);
          break;
        case Ir.Break:
          this.branch(targets.exit as Label);
          break;
        case Ir.Continue:
          this.branch(targets.continuing as Label);
          break;
        case Ir.Fallthrough:
          this.branch(targets.nextCase as Label);
          break;
        case Ir.Yield:
          break;
        default:
          this.instruction(instruction);
      }
    }
  }

  private instruction(instruction: Instruction): void {
    const { declarations, code } = this;
    const { op, type, operands } = instruction;
    const isStd = op > Std.Base && op < Ir.Literal;
    code.begin(isStd ? Op.ExtInst : op === Ir.Splat ? Op.CompositeConstruct : (op as Op));
    if (type !== VOID || (op !== Op.Store && hasResultOperand(op as Op))) {
      code.word(declarations.typeId(type)).word(declarations.define(instruction));
    }
    if (isStd) {
      this.std450 ||= declarations.wordOf(
        declarations.module.text(Op.ExtInstImport, "GLSL.std.450"),
      );
      code.word(this.std450).word(op - Std.Base);
    }
    for (const operand of operands) code.word(declarations.wordOf(operand));
    if (op === Ir.Splat) {
      for (let i = 1; i < type.count; i++) code.word(declarations.wordOf(operands[0]));
    }
    code.end(instruction.position);
    requireInstruction(declarations.needs, instruction, declarations.stages);
    if (isTerminator(op)) this.current = UNREACHABLE;
  }

  private variable(variable: Instruction): void {
    const { declarations, head } = this;
    const initializer = variable.operands.at(0);
    const id = declarations.defineHolder(variable);
    head.begin(Op.Variable).word(declarations.typeId(variable.type)).word(id);
    head.word(StorageClass.Function);
    if (initializer) {
      const value = declarations.wordOf(initializer);
      const isSetOnce =
        this.loopDepth === 0 && isFloating(initializer.op) && initializer.op !== Op.Undef;
      if (isSetOnce) head.word(value);
      else this.code.begin(Op.Store).word(id).word(value).end();
    }
    head.end();
  }

  private if(construct: Instruction, targets: Targets): void {
    const { declarations, code } = this;
    const { type, operands, blocks } = construct;
    const merge = this.newLabel();
    if (breakingArm(construct) >= 0 && operands.length === 1) {
      this.test(construct, merge, targets.exit as Label);
      this.start(merge);
      return;
    }

    // An empty arm needs no block, but one of the two must have one.
    const first = blocks[0].length > 0 || blocks[1].length === 0 ? this.newLabel() : merge;
    const labels = [first, blocks[1].length > 0 ? this.newLabel() : merge];
    code
      .begin(Op.SelectionMerge)
      .word(merge.id)
      .word(operands[1] ? numberOf(operands[1]) : 0)
      .end();
    this.branchIf(operands[0], labels[0], labels[1]);
    const incoming: number[] = [];
    for (let i = 0; i < 2; i++) {
      if (labels[i] === merge) continue;
      this.start(labels[i]);
      this.block(blocks[i], targets);
      if (type !== VOID && this.current !== UNREACHABLE) {
        const yielded = blocks[i][blocks[i].length - 1].operands[0];
        incoming.push(declarations.wordOf(yielded), this.current);
      }
      this.branch(merge);
    }
    this.start(merge);
    if (incoming.length === 0) return;
    code.begin(Op.Phi).word(declarations.typeId(type)).word(declarations.define(construct));
    code.all(incoming).end();
  }

  private loop({ operands, blocks }: Instruction): void {
    const { declarations, code } = this;
    const header = this.newLabel();
    const body = this.newLabel();
    const continuing = this.newLabel();
    const exit = this.newLabel();
    this.branch(header);
    this.start(header);
    const control = operands.length > 0 ? operands.map(numberOf) : [0];
    declarations.needs.mask(OperandKind.LoopControl, control[0]);
    code.begin(Op.LoopMerge).word(exit.id).word(continuing.id).all(control).end();
    this.branch(body);

    this.loopDepth++;
    this.start(body);
    this.block(blocks[0], { exit, continuing });
    this.branch(continuing);

    // SPIR-V wants the back edge even where nothing can reach it.
    const tail = continuing.isReached ? blocks[1] : [];
    const test =
      tail.length > 0 && breakingArm(tail[tail.length - 1]) >= 0 ? tail.at(-1) : undefined;
    continuing.isReached = true;
    this.start(continuing);
    this.block(tail, {}, test ? tail.length - 1 : tail.length);
    if (test) this.test(test, header, exit);
    else this.branch(header);
    this.loopDepth--;
    this.start(exit);
  }

  private switch({ operands, blocks: [cases] }: Instruction, { continuing }: Targets): void {
    const { declarations, code } = this;
    const [selector, control] = operands;
    const exit = this.newLabel();
    const labels = cases.map(() => this.newLabel());
    const fallback = labels[cases.findIndex(({ flags }) => flags & Flag.DefaultCase)] ?? exit;
    code
      .begin(Op.SelectionMerge)
      .word(exit.id)
      .word(control ? numberOf(control) : 0)
      .end();
    code.begin(Op.Switch).word(declarations.wordOf(selector)).word(fallback.id);
    fallback.isReached = true;
    cases.forEach((clause, i) => {
      labels[i].isReached = true;
      for (const { value } of clause.operands) {
        code.all(numberWords(value as Scalar, selector.type)).word(labels[i].id);
      }
    });
    code.end(selector.position);
    cases.forEach((clause, i) => {
      this.start(labels[i]);
      this.block(clause.blocks[0], { exit, continuing, nextCase: labels[i + 1] ?? exit });
      this.branch(exit);
    });
    this.start(exit);
  }

  /** An `If` that only breaks needs no construct of its own. */
  private test(test: Instruction, onward: Label, exit: Label): void {
    if (breakingArm(test) === 0) this.branchIf(test.operands[0], exit, onward);
    else this.branchIf(test.operands[0], onward, exit);
  }

  private newLabel(): Label {
    return new Label(this.declarations.newId());
  }

  private start({ id, isReached }: Label): void {
    this.code.begin(Op.Label).word(id).end();
    this.debug?.startBlock();
    if (!isReached) this.code.begin(Op.Unreachable).end();
    this.current = isReached ? id : UNREACHABLE;
  }

  private branch(target: Label): void {
    if (this.current === UNREACHABLE) return;
    this.code.begin(Op.Branch).word(target.id).end();
    target.isReached = true;
    this.current = UNREACHABLE;
  }

  private branchIf(condition: Instruction, ifTrue: Label, ifFalse: Label): void {
    this.code.begin(Op.BranchConditional).word(this.declarations.wordOf(condition));
    this.code.word(ifTrue.id).word(ifFalse.id).end();
    ifTrue.isReached = ifFalse.isReached = true;
    this.current = UNREACHABLE;
  }
}
