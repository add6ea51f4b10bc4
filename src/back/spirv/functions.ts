// Writes functions, block by block.
import { mapped } from "../../base/lists.js";
import { NOWHERE } from "../../base/sources.js";
import { type Instruction, numberOf, type Scalar } from "../../ir/instruction.js";
import { isImported } from "../../ir/linkage.js";
import { Ir, stdNumberOf } from "../../ir/opcodes.js";
import { has, isFloating, OpTrait } from "../../ir/traits.js";
import { VOID } from "../../ir/types.js";
import { LoopControl, Op, OperandKind, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { instructionTable } from "../../spirv/grammar/grammar.js";
import { SpirvVersion } from "../../spirv/version.js";
import { type BasicBlock, flatten, type Phi } from "./blocks.js";
import { requireInstruction } from "./capabilities.js";
import type { DebugWriter } from "./debug.js";
import { type Declarations, numberWords } from "./declarations.js";
import { mergeBlocks } from "./merge-blocks.js";
import { Origins } from "./origins.js";
import { promoteToPhis } from "./phis.js";
import type { Section } from "./section.js";

/** The opcode, the type, the id, and an extended instruction's set and number. */
const MAX_LEADING_WORDS = 5;

const hasResultOperand = (op: Op): boolean =>
  instructionTable().get(op)?.operands[0]?.kind === OperandKind.IdResultType;

/** The mask and its parameters. They are hints, so those that the version lacks are left out. */
function loopControl(operands: readonly Instruction[], version: SpirvVersion): number[] {
  if (operands.length === 0) return [LoopControl.None];
  const [mask, ...parameters] = mapped(operands, numberOf);
  if (version >= SpirvVersion.V1_4 || mask >= LoopControl.PartialCount * 2)
    return [mask, ...parameters];
  const kept =
    mask &
    ((version > SpirvVersion.V1_0 ? LoopControl.MinIterations : LoopControl.DependencyInfinite) -
      1);
  return kept & LoopControl.DependencyLength ? [kept, parameters[0]] : [kept];
}

export class FunctionWriter {
  private readonly head: Section;
  private readonly code: Section;
  private std450 = 0;
  /** A phi can name a value that is written later, so these words are filled in at the end. */
  private phiOperands: { at: number; value: Instruction }[] = [];
  /** The block in which each `OpSampledImage` was last written. */
  private sampledImages: Map<Instruction, BasicBlock> | undefined = undefined;

  constructor(
    private readonly declarations: Declarations,
    private readonly debug: DebugWriter | undefined,
    private readonly optimizes: boolean,
    private readonly origins: Origins | undefined,
  ) {
    this.head = declarations.layout.functions;
    this.code = declarations.layout.code;
  }

  write(fn: Instruction): void {
    const { declarations, head, code, origins } = this;
    // The function before this one. The last stays in `code`, which saves a copy.
    origins?.move(code, head);
    head.takeFrom(code);
    origins?.mark(head, fn.position);

    const control = (fn.value as number | undefined) ?? 0;
    declarations.needs.position = fn.position;
    this.debug?.startFunction(head, fn);
    const result = declarations.typeId(fn.type);
    head.put(
      Op.Function,
      result,
      declarations.wordOf(fn),
      control,
      declarations.functionTypeId(fn),
    );
    for (const parameter of fn.operands) {
      const type = declarations.typeId(parameter.type);
      head.put(Op.FunctionParameter, type, declarations.defineHolder(parameter));
    }

    origins?.mark(head, NOWHERE);
    if (isImported(fn)) return code.put(Op.FunctionEnd);
    let blocks = flatten(fn);
    if (this.optimizes) {
      promoteToPhis(declarations.module, blocks, (declarations.substitutes ??= new Map()));
      blocks = mergeBlocks(blocks);
    }
    for (const block of blocks) block.id = declarations.newId();
    for (const block of blocks) {
      (block === blocks[0] ? head : code).put(Op.Label, block.id);
      this.debug?.startBlock();
      if (block === blocks[0]) this.debug?.defineFunction(code, fn);
      this.block(block);
    }
    for (const { at, value } of this.phiOperands) code.words[at] = declarations.wordOf(value);
    this.phiOperands = [];
    code.put(Op.FunctionEnd);
  }

  private block(block: BasicBlock): void {
    const { declarations, code, debug, origins } = this;
    for (const phi of block.phis) this.phi(phi, block);
    for (let i = 0; i < block.code.length; i++) {
      const instruction = block.code[i];
      declarations.needs.position = instruction.position;
      origins?.mark(code, instruction.position);
      debug?.mark(code, instruction.position);
      if (instruction.op === Op.Variable) this.variable(instruction, block);
      else if (debug && has(instruction.op, OpTrait.Debug)) debug.instruction(code, instruction);
      else this.instruction(instruction, block);
    }
    const source = block.construct ?? block.choice;
    if (source) {
      declarations.needs.position = source.position;
      debug?.mark(code, source.position);
    }
    origins?.mark(code, source?.position ?? NOWHERE);
    if (block.construct) this.merge(block, block.construct);
    this.ending(block);
    origins?.mark(code, NOWHERE);
  }

  private phi({ result, values }: Phi, { predecessors }: BasicBlock): void {
    const { declarations, code } = this;
    this.origins?.mark(code, result.position);
    code.begin(Op.Phi).word(declarations.typeId(result.type)).word(declarations.define(result));
    for (let i = 0; i < values.length; i++) {
      this.phiOperands.push({ at: code.length, value: values[i] });
      code.word(0).word(predecessors[i].id);
    }
    code.end(result.position);
  }

  private instruction(instruction: Instruction, block: BasicBlock): void {
    const { declarations, code } = this;
    const { op, type, operands } = instruction;
    if (op === Op.SampledImage || this.sampledImages)
      this.keepSampledImagesNear(instruction, block);

    const stdNumber = stdNumberOf(op);
    const words = code.reserve(
      MAX_LEADING_WORDS + (op === Ir.Splat ? type.count : operands.length),
    );
    let end = code.length + 1;
    if (type !== VOID || (op !== Op.Store && hasResultOperand(op as Op))) {
      words[end++] = declarations.typeId(type);
      words[end++] = declarations.define(instruction);
    }
    if (stdNumber) {
      words[end++] = this.std450 || this.importStd450();
      words[end++] = stdNumber;
    }
    for (let i = 0; i < operands.length; i++) words[end++] = declarations.wordOf(operands[i]);
    if (op === Ir.Splat) for (let i = 1; i < type.count; i++, end++) words[end] = words[end - 1];
    const opcode = stdNumber ? Op.ExtInst : op === Ir.Splat ? Op.CompositeConstruct : (op as Op);
    code.commit(opcode, end, instruction.position);
    requireInstruction(declarations.needs, instruction, declarations.stages);
  }

  /** SPIR-V wants a sampled image made in the block that uses it. */
  private keepSampledImagesNear(instruction: Instruction, block: BasicBlock): void {
    const sampledImages = (this.sampledImages ??= new Map());
    if (instruction.op === Op.SampledImage) sampledImages.set(instruction, block);
    for (let i = 0; i < instruction.operands.length; i++) {
      const operand = instruction.operands[i];
      if (operand.op !== Op.SampledImage || sampledImages.get(operand) === block) continue;
      this.instruction(operand, block);
    }
  }

  private importStd450(): number {
    const { declarations } = this;
    const instructionSet = declarations.module.text(Op.ExtInstImport, "GLSL.std.450");
    return (this.std450 = declarations.wordOf(instructionSet));
  }

  private variable(variable: Instruction, { isInLoop }: BasicBlock): void {
    const { declarations, head } = this;
    this.origins?.mark(head, variable.position);
    const id = declarations.defineHolder(variable);
    const type = declarations.typeId(variable.type);
    if (variable.operands.length === 0)
      return head.put(Op.Variable, type, id, StorageClass.Function);
    const [initializer] = variable.operands;
    const value = declarations.wordOf(initializer);
    const isSetOnce = !isInLoop && isFloating(initializer.op) && initializer.op !== Op.Undef;
    head.put(Op.Variable, type, id, StorageClass.Function, isSetOnce ? value : undefined);
    if (!isSetOnce) this.code.put(Op.Store, id, value);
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
      code.put(Op.SelectionMerge, id, control);
    }
  }

  private ending({ ending, choice, successors }: BasicBlock): void {
    const { declarations, code } = this;
    if (ending === Op.Nop) return;
    if (!choice) return code.put(ending, successors.length > 0 ? successors[0].id : undefined);
    const [selector] = choice.operands;
    if (choice.op !== Ir.Switch) {
      return code.put(ending, declarations.wordOf(selector), successors[0].id, successors[1].id);
    }
    const [cases] = choice.blocks;
    code.begin(ending).word(declarations.wordOf(selector)).word(successors[0].id);
    for (let i = 0; i < cases.length; i++) {
      for (const { value } of cases[i].operands) {
        code.all(numberWords(value as Scalar, selector.type)).word(successors[i + 1].id);
      }
    }
    code.end(declarations.needs.position);
  }
}
