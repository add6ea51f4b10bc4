// In SPIR-V a value is visible wherever its definition dominates; in the IR, only to the end of its
// block. This carries values out through variables, and turns each use of a phi into a load.
import { fail } from "../../base/diagnostics.js";
import { Builder } from "../../ir/builder.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { isFloating } from "../../ir/traits.js";
import { containsType, isHandle, pointerTo, TypeKind, VOID } from "../../ir/types.js";
import { resolved } from "../../ir/walk.js";
import { Capability, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

const enum State {
  Unseen,
  Visible,
  Hidden,
}

/** Pointers and handles cannot be kept in a variable, but these give the same again. */
function isRepeatable({ op, type, operands }: Instruction): boolean {
  switch (op) {
    case Op.AccessChain:
    case Op.PtrAccessChain:
    case Op.ImageTexelPointer:
    case Op.SampledImage:
    case Op.Image:
    case Op.ConvertUToAccelerationStructureKHR:
      return true;
    case Op.Load:
      return operands[0].type.storage === StorageClass.UniformConstant;
    case Op.CopyObject:
    case Op.Select:
    case Op.CompositeExtract:
      return type.kind === TypeKind.Pointer || isHandle(type);
    default:
      return false;
  }
}

export class ScopeRepairer {
  private readonly builder: Builder;
  /** By instruction index, less `base`. */
  private states = new Uint8Array(0);
  private base = 0;
  /** The variable that carries each value out of its block. */
  private readonly carriers = new Map<Instruction, Instruction>();
  /** What each load or copy that this pass makes stands for. */
  private readonly originals = new Map<Instruction, Instruction>();

  constructor(private readonly module: Module) {
    this.builder = new Builder(module);
  }

  /** The function's parameters and code are the instructions from index `base` on. */
  repair(fn: Instruction, base: number): void {
    this.base = base;
    this.states = new Uint8Array(this.module.instructionCount - base);
    for (const parameter of fn.operands) this.mark(parameter, State.Visible);
    fn.blocks[0] = this.block(bodyOf(fn));
    if (this.carriers.size === 0) return;
    fn.blocks[0] = [...this.carriers.values(), ...this.withStores(bodyOf(fn))];
    this.carriers.clear();
  }

  private block(block: Block): Block {
    const rebuilt: Block = [];
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      this.builder.block = rebuilt;
      this.builder.position = instruction.position;
      if (op !== Ir.Break && op !== Ir.Continue) {
        for (let i = 0; i < operands.length; i++) operands[i] = this.inScope(operands[i]);
      }
      rebuilt.push(instruction);
      for (let i = 0; i < blocks.length; i++) blocks[i] = this.block(blocks[i]);
      this.mark(instruction, State.Visible);
    }
    for (const instruction of block) this.mark(instruction, State.Hidden);
    return rebuilt;
  }

  private mark({ index }: Instruction, state: State): void {
    this.states[index - this.base] = state;
  }

  /** The value, or an equal one that the builder's block can see. */
  private inScope(operand: Instruction): Instruction {
    const isStandIn = operand.index - this.base >= this.states.length;
    const value = (isStandIn && this.originals.get(operand)) || resolved(operand);
    const { op, type, index } = value;
    // What is older than the function is global: its reader has checked that.
    if (index < this.base) return value;
    const state: State = this.states[index - this.base];
    if (state === State.Visible || isFloating(op) || op === Op.Function) return value;
    if (op === Op.Phi && value.operands.length > 0) {
      return this.load(this.inScope(value.operands[0]), value);
    }
    if (state === State.Hidden && isRepeatable(value)) return this.repeat(value);
    if (state === State.Hidden && op === Op.Variable) return this.lift(value);
    if (state === State.Unseen || type === VOID) {
      const notes = [{ message: "the value is defined here", position: value.position }];
      const message = "this uses a value whose definition does not dominate it";
      fail("invalid-module", message, this.builder.position, { notes });
    }
    if (op === Op.FunctionCall) this.checkResultFitsVariable(value);
    return this.load(this.carrierOf(value), value);
  }

  /** A call is not repeated, as it may have effects. */
  private checkResultFitsVariable({ type, position }: Instruction): void {
    const isBindless = this.module.capabilities.has(Capability.BindlessTextureNV);
    if (isBindless || !containsType(type, isHandle)) return;
    const feature = "using a resource that a call returns after the loop or switch around the call";
    const notes = [{ message: "the call is here", position }];
    fail("unsupported-feature", `${feature} is not supported`, this.builder.position, { notes });
  }

  private load(variable: Instruction, value: Instruction): Instruction {
    const load = this.builder.load(variable);
    load.flags = value.flags & (Flag.Relaxed | Flag.NonUniform);
    this.originals.set(load, value);
    return load;
  }

  private repeat(value: Instruction): Instruction {
    const operands = value.operands.map((operand) => this.inScope(operand));
    const copy = this.builder.emit(value.op, value.type, operands);
    copy.flags = value.flags;
    copy.annotations = value.annotations;
    this.originals.set(copy, value);
    return copy;
  }

  /** Has a phi's variable declared at the function's start instead. */
  private lift(variable: Instruction): Instruction {
    this.carriers.set(variable, variable);
    return variable;
  }

  private carrierOf(value: Instruction): Instruction {
    let variable = this.carriers.get(value);
    if (variable) return variable;
    const type = pointerTo(value.type, StorageClass.Function);
    variable = this.module.create(Op.Variable, type, [], value.position);
    variable.name = value.name;
    variable.flags = value.flags & Flag.Relaxed;
    value.name = "";
    this.carriers.set(value, variable);
    return variable;
  }

  private withStores(block: Block): Block {
    const rebuilt: Block = [];
    for (const instruction of block) {
      const { blocks, position } = instruction;
      for (let i = 0; i < blocks.length; i++) blocks[i] = this.withStores(blocks[i]);
      const carrier = this.carriers.get(instruction);
      if (carrier === instruction) continue;
      rebuilt.push(instruction);
      if (carrier)
        rebuilt.push(this.module.create(Op.Store, VOID, [carrier, instruction], position));
    }
    return rebuilt;
  }
}
