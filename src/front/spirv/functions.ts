// Reads a function's instructions into basic blocks, and hands those to the structurizer.
import type { Instruction } from "../../ir/instruction.js";
import { leaveWithoutBody } from "../../ir/linkage.js";
import { isResource } from "../../ir/resources.js";
import { isTerminator } from "../../ir/traits.js";
import { pointerTo, type Type, TypeKind, VOID } from "../../ir/types.js";
import { scalarFromBits } from "../../ir/values.js";
import { isDebugInfo } from "../../spirv/binary/debug-sets.js";
import type { Decoder } from "../../spirv/binary/decoder.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { DebugReader } from "./debug.js";
import type { Decorations } from "./decorations.js";
import { BasicBlock, type Phi } from "./graph.js";
import { unsupportedImageUse } from "./images.js";
import { ScopeRepairer } from "./scopes.js";
import { structurize } from "./structurize.js";
import type { Symbols } from "./symbols.js";

/** Whether the current OpExtInst does nothing that a program can see. */
export const isNonSemantic = ({ set }: Decoder): boolean =>
  set !== undefined && (set.isNonSemantic || isDebugInfo(set));

export class FunctionReader {
  private readonly scopes: ScopeRepairer;
  private readonly decoder: Decoder;
  // Of the function that is being read:
  private readonly blocks = new Map<number, BasicBlock>();
  private readonly localIds: number[] = [];
  private readonly phiOffsets = new Map<Phi, number>();

  constructor(
    private readonly symbols: Symbols,
    private readonly decorations: Decorations,
    private readonly debug: DebugReader,
  ) {
    this.decoder = symbols.decoder;
    this.scopes = new ScopeRepairer(symbols.module);
  }

  /** Reads from OpFunction to OpFunctionEnd. */
  read(): void {
    const { symbols, decoder } = this;
    const { module } = symbols;
    const fn = symbols.function(decoder.resultId);
    fn.type = symbols.type(decoder.typeId);
    fn.position = this.debug.position;
    fn.value = decoder.word(2) || undefined;
    this.decorations.describe(decoder.resultId, fn);
    module.functions.push(fn);

    const base = module.instructionCount;
    for (this.advance(); decoder.op === Op.FunctionParameter; this.advance()) {
      fn.operands.push(this.create(decoder.op, symbols.type(decoder.typeId), []));
    }
    if (decoder.op === Op.FunctionEnd) return leaveWithoutBody(module, fn);
    const entry = this.readBlock();
    while ((decoder.op as Op) !== Op.FunctionEnd) this.readBlock();
    this.resolvePhis();
    this.debug.endFunction(fn);

    fn.blocks = [structurize(module, entry)];
    this.scopes.repair(fn, base);

    for (const id of this.localIds) symbols.values[id] = undefined;
    this.localIds.length = 0;
    this.blocks.clear();
    this.phiOffsets.clear();
  }

  private advance(): void {
    const { decoder } = this;
    for (decoder.next(); ; decoder.next()) {
      if (decoder.op === Op.Line || decoder.op === Op.NoLine) this.debug.readText();
      else if (decoder.op !== Op.Nop) return;
    }
  }

  private block(id: number): BasicBlock {
    let block = this.blocks.get(id);
    if (!block) this.blocks.set(id, (block = new BasicBlock(id, this.decoder.position)));
    return block;
  }

  private readBlock(): BasicBlock {
    const { decoder } = this;
    const block = this.block(decoder.resultId);
    do this.advance();
    while (!this.readInstruction(block));
    block.position = this.debug.position;
    this.debug.endBlock();
    do this.advance();
    while ((decoder.op as Op) === Op.ExtInst && isNonSemantic(decoder));
    return block;
  }

  /** Gives whether it ends the block. */
  private readInstruction(block: BasicBlock): boolean {
    const { op } = this.decoder;
    switch (op) {
      case Op.Branch:
      case Op.BranchConditional:
      case Op.Switch:
        this.readBranch(block);
        return true;
      case Op.SelectionMerge:
      case Op.LoopMerge:
        this.readMerge(block);
        return false;
      case Op.Phi:
        this.readPhi(block);
        return false;
    }
    const instruction = this.operation();
    if (!instruction) return false;
    const problem = unsupportedImageUse(instruction);
    if (problem) this.symbols.unsupported(problem);
    block.code.push(instruction);
    return isTerminator(op);
  }

  /** Gives nothing for an instruction that the IR has no need of. */
  private operation(): Instruction | undefined {
    const { decoder, symbols } = this;
    const { op, typeId } = decoder;
    if (typeId === 0) return this.create(op, VOID, symbols.operands(0));
    const type = symbols.type(typeId);
    switch (op) {
      case Op.Undef:
        return this.alias(symbols.module.undefined(type));
      case Op.Variable:
        return this.create(op, type, symbols.operands(3));
      case Op.UntypedVariableKHR:
        return symbols.unsupported("a local variable with an untyped pointer");
      case Op.FunctionCall:
        return this.create(op, type, [symbols.function(decoder.word(2)), ...symbols.operands(3)]);
      case Op.ExtInst:
      case Op.ExtInstWithForwardRefsKHR:
        return this.extended(type);
      case Op.AccessChain:
      case Op.InBoundsAccessChain:
      case Op.CopyObject:
        return this.derived(type, symbols.operands(2));
      case Op.CopyLogical: {
        // Arrays that SPIR-V declares twice are one type here.
        const operands = symbols.operands(2);
        return this.create(operands[0].type === type ? Op.CopyObject : op, type, operands);
      }
      default:
        return this.create(op, type, symbols.operands(2));
    }
  }

  private extended(type: Type): Instruction | undefined {
    const { decoder, symbols } = this;
    if (decoder.set?.name === "GLSL.std.450") {
      return this.create(Std.Base + decoder.word(3), type, symbols.operands(4));
    }
    if (this.debug.isAtNode) return this.debug.readNode();
    // Other sets of debug information would not stay true, so they are dropped. DebugPrintf is kept.

    if (isNonSemantic(decoder)) {
      if (isDebugInfo(decoder.set)) return undefined;
      for (let i = 4; i < decoder.operandCount; i++) {
        const operand = symbols.values[decoder.word(i)];
        if (!operand || operand.op === Op.Function) return undefined;
      }
    }
    return this.create(Op.ExtInst, type, symbols.operands(2));
  }

  /** An access chain or a copy. */
  private derived(declared: Type, operands: Instruction[]): Instruction | undefined {
    const { op, resultId } = this.decoder;
    const [base] = operands;
    const isPointer = declared.kind === TypeKind.Pointer;
    // A pointer into a BufferBlock is Uniform in SPIR-V, and StorageBuffer here.
    const isRetyped = isPointer && declared.storage !== base.type.storage;
    const type = isRetyped ? pointerTo(declared.element, base.type.storage) : declared;
    const isSame = isPointer && operands.length === 1 && type === base.type;
    if (isSame && !this.decorations.isDecorated(resultId)) {
      this.alias(base);
      // It may be the only mention that makes a resource used.
      if (base.op !== Op.Variable || !isResource(base)) return undefined;
      return this.symbols.module.create(Op.AccessChain, type, operands, this.decoder.position);
    }

    return this.create(op === Op.CopyObject ? op : Op.AccessChain, type, operands);
  }

  private create(op: Instruction["op"], type: Type, operands: Instruction[]): Instruction {
    const { resultId } = this.decoder;
    const instruction = this.symbols.module.create(op, type, operands, this.debug.position);
    if (resultId === 0) return instruction;
    this.alias(instruction);
    this.decorations.describe(resultId, instruction);
    return instruction;
  }

  private alias(value: Instruction): undefined {
    this.symbols.values[this.decoder.resultId] = value;
    this.localIds.push(this.decoder.resultId);
    return undefined;
  }

  private readPhi(block: BasicBlock): void {
    const value = this.create(Op.Phi, this.symbols.type(this.decoder.typeId), []);
    const phi: Phi = { value, incoming: new Map() };
    block.phis.push(phi);
    this.phiOffsets.set(phi, this.decoder.offset);
  }

  private readMerge(block: BasicBlock): void {
    const { decoder } = this;
    const isLoop = decoder.op === Op.LoopMerge;
    const control = isLoop ? 2 : 1;
    block.merge = this.block(decoder.word(0));
    block.continueTarget = isLoop ? this.block(decoder.word(1)) : undefined;
    if (decoder.word(control) !== 0) block.hints = this.symbols.operands(control);
  }

  private readBranch(block: BasicBlock): void {
    const { decoder, symbols } = this;
    const { targets } = block;
    if (decoder.op === Op.Branch) {
      targets.push(this.block(decoder.word(0)));
      return;
    }
    const { type } = (block.selector = symbols.value(decoder.word(0)));
    targets.push(this.block(decoder.word(1)));
    if (decoder.op === Op.BranchConditional) {
      targets.push(this.block(decoder.word(2)));
      return;
    }
    block.cases = [];
    for (let i = 2; i < decoder.operandCount; i += 2) {
      const high = type.width === 64 ? BigInt(decoder.words[decoder.starts[i] + 1]) << 32n : 0n;
      const value = scalarFromBits(high | BigInt(decoder.word(i)), type);
      block.cases.push(symbols.module.constant(type, value));
      targets.push(this.block(decoder.word(i + 1)));
    }
  }

  private resolvePhis(): void {
    const { decoder, symbols } = this;
    const end = decoder.offset;
    for (const [{ incoming }, offset] of this.phiOffsets) {
      decoder.seek(offset);
      for (let i = 2; i < decoder.operandCount; i += 2) {
        const chosen = symbols.value(decoder.word(i));
        incoming.set(this.block(decoder.word(i + 1)), chosen);
      }
    }
    decoder.seek(end);
  }
}
