// Writes functions, block by block.
import { type Instruction, numberOf, type Scalar } from "../../ir/instruction.js";
import { Ir, isFloating } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import {
  LoopControl,
  Op,
  OperandKind,
  Std,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { instructionTable } from "../../spirv/grammar/grammar.js";
import { SpirvVersion } from "../../spirv/version.js";
import { type BasicBlock, flatten } from "./blocks.js";
import { requireInstruction } from "./capabilities.js";
import type { DebugInfo } from "./debug.js";
import { type Declarations, numberWords } from "./declarations.js";
import { mergeBlocks } from "./merge-blocks.js";
import { promoteToPhis } from "./phis.js";
import { Section } from "./section.js";

const hasResultOperand = (op: Op): boolean =>
  instructionTable().get(op)?.operands[0]?.kind === OperandKind.IdResultType;

/** The mask and its parameters. They are hints, so those that the version lacks are left out. */
function loopControl(operands: readonly Instruction[], version: SpirvVersion): number[] {
  if (operands.length === 0) return [LoopControl.None];
  const [mask, ...parameters] = operands.map(numberOf);
  if (version >= SpirvVersion.V1_4 || mask >= LoopControl.PartialCount * 2)
    return [mask, ...parameters];
  const kept =
    mask &
    ((version > SpirvVersion.V1_0 ? LoopControl.MinIterations : LoopControl.DependencyInfinite) -
      1);
  return kept & LoopControl.DependencyLength ? [kept, parameters[0]] : [kept];
}

export class FunctionWriter {
  private readonly head = new Section();
  /** A function's code waits here, because its variables are found as the code is written. */
  private readonly code = new Section();
  private std450 = 0;
  /** A phi can name a value that is written later, so these words are filled in at the end. */
  private readonly phiOperands: { at: number; value: Instruction }[] = [];
  /** The block in which each `OpSampledImage` was last written. */
  private readonly sampledImages = new Map<Instruction, BasicBlock>();

  constructor(
    private readonly declarations: Declarations,
    private readonly debug: DebugInfo | undefined,
    private readonly optimizes: boolean,
  ) {}

  write(fn: Instruction): void {
    const { declarations, head, code } = this;

    const control = (fn.value as number | undefined) ?? 0;
    declarations.needs.position = fn.position;
    this.debug?.startBlock();
    this.debug?.markLine(head, fn.position);
    head.begin(Op.Function).word(declarations.typeId(fn.type)).word(declarations.wordOf(fn));
    head.word(control).word(declarations.functionTypeId(fn)).end();
    for (const parameter of fn.operands) {
      head.begin(Op.FunctionParameter).word(declarations.typeId(parameter.type));
      head.word(declarations.defineHolder(parameter)).end();
    }

    let blocks = flatten(fn);
    if (this.optimizes) {
      promoteToPhis(declarations.module, blocks, declarations.substitutes);
      blocks = mergeBlocks(blocks);
    }
    for (const block of blocks) block.id = declarations.newId();
    for (const block of blocks) {
      (block === blocks[0] ? head : code).begin(Op.Label).word(block.id).end();
      this.block(block);
    }
    for (const { at, value } of this.phiOperands) code.words[at] = declarations.wordOf(value);
    this.phiOperands.length = 0;
    code.begin(Op.FunctionEnd).end();
    head.takeFrom(code);
  }

  /** Gives all the functions. */
  finish(): Section {
    this.code.close();
    return this.head;
  }

  private block(block: BasicBlock): void {
    const { declarations, code, debug } = this;
    debug?.startBlock();
    for (const { result, values } of block.phis) {
      code.begin(Op.Phi).word(declarations.typeId(result.type)).word(declarations.define(result));
      values.forEach((value, i) => {
        this.phiOperands.push({ at: code.length, value });
        code.word(0).word(block.predecessors[i].id);
      });
      code.end(result.position);
    }
    for (const instruction of block.code) {
      declarations.needs.position = instruction.position;
      debug?.markLine(code, instruction.position);
      if (instruction.op === Op.Variable) this.variable(instruction, block);
      else this.instruction(instruction, block);
    }
    const source = block.construct ?? block.choice;
    if (source) {
      declarations.needs.position = source.position;
      debug?.markLine(code, source.position);
    }
    if (block.construct) this.merge(block, block.construct);
    this.ending(block);
  }

  private instruction(instruction: Instruction, block: BasicBlock): void {
    const { declarations, code, sampledImages } = this;
    const { op, type, operands } = instruction;
    // SPIR-V wants a sampled image made in the block that uses it.
    if (op === Op.SampledImage) sampledImages.set(instruction, block);
    for (const operand of operands) {
      if (operand.op !== Op.SampledImage || sampledImages.get(operand) === block) continue;
      this.instruction(operand, block);
    }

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
  }

  private variable(variable: Instruction, { isInLoop }: BasicBlock): void {
    const { declarations, head } = this;
    const initializer = variable.operands.at(0);
    const id = declarations.defineHolder(variable);
    head.begin(Op.Variable).word(declarations.typeId(variable.type)).word(id);
    head.word(StorageClass.Function);
    if (initializer) {
      const value = declarations.wordOf(initializer);
      const isSetOnce = !isInLoop && isFloating(initializer.op) && initializer.op !== Op.Undef;
      if (isSetOnce) head.word(value);
      else this.code.begin(Op.Store).word(id).word(value).end();
    }
    head.end();
  }

  private merge({ merge, continuing }: BasicBlock, { operands }: Instruction): void {
    const { declarations, code } = this;
    const { id } = merge as BasicBlock;
    if (continuing) {
      const control = loopControl(operands, declarations.needs.version);
      declarations.needs.mask(OperandKind.LoopControl, control[0]);
      code.begin(Op.LoopMerge).word(id).word(continuing.id).all(control).end();
    } else {
      const control = operands.length > 1 ? numberOf(operands[1]) : 0;
      code.begin(Op.SelectionMerge).word(id).word(control).end();
    }
  }

  private ending({ ending, choice, successors }: BasicBlock): void {
    const { declarations, code } = this;
    if (ending === Op.Nop) return;
    code.begin(ending);
    if (choice) code.word(declarations.wordOf(choice.operands[0]));
    if (choice?.op === Ir.Switch) {
      code.word(successors[0].id);
      choice.blocks[0].forEach((clause, i) => {
        for (const { value } of clause.operands) {
          code.all(numberWords(value as Scalar, choice.operands[0].type));
          code.word(successors[i + 1].id);
        }
      });
    } else {
      for (const { id } of successors) code.word(id);
    }
    code.end(declarations.needs.position);
  }
}
