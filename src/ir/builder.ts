import { mapped } from "../base/lists.js";
import { NOWHERE, type Position } from "../base/sources.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { type Block, type Instruction, numberOf } from "./instruction.js";
import type { Module } from "./module.js";
import { Ir, type Opcode } from "./opcodes.js";
import { isTerminator } from "./traits.js";
import { childType, pointerTo, type Type, TypeKind, vectorOf, VOID } from "./types.js";

/** Appends instructions to a block, each with the current position. */
export class Builder {
  position: Position = NOWHERE;

  constructor(
    readonly module: Module,
    public block: Block = [],
  ) {}

  emit(op: Opcode, type: Type, operands: Instruction[]): Instruction {
    const instruction = this.module.create(op, type, operands, this.position);
    // V8 calls out to `push` here, where it makes this store inline.
    const { block } = this;
    block[block.length] = instruction;
    return instruction;
  }

  /** Whether the block has its terminator, so that nothing more may be added. */
  isClosed(): boolean {
    return this.block.length > 0 && isTerminator(this.block[this.block.length - 1].op);
  }

  /** Runs `fill` with `block` as the current block. */
  within(block: Block, fill: () => void): void {
    const outer = this.block;
    this.block = block;
    fill();
    this.block = outer;
  }

  variable(name: string, type: Type, initializer?: Instruction): Instruction {
    const pointer = pointerTo(type, StorageClass.Function);
    const variable = this.emit(Op.Variable, pointer, initializer ? [initializer] : []);
    variable.name = name;
    return variable;
  }

  load(pointer: Instruction): Instruction {
    return this.emit(Op.Load, pointer.type.element, [pointer]);
  }

  store(pointer: Instruction, value: Instruction): Instruction {
    return this.emit(Op.Store, VOID, [pointer, value]);
  }

  /** A pointer to a part of what `base` points to. A struct's index is a constant. */
  access(base: Instruction, indices: readonly Instruction[]): Instruction {
    return this.accessChain(indices.length === 1 ? [base, indices[0]] : [base, ...indices]);
  }

  /** The same, from a list of the base and then the indices. */
  accessChain(operands: Instruction[]): Instruction {
    const base = operands[0].type;
    let type = base.element;
    for (let i = 1; i < operands.length; i++) {
      const isStruct = type.kind === TypeKind.Struct;
      type = isStruct ? type.members[numberOf(operands[i])].type : type.element;
    }
    return this.emit(Op.AccessChain, pointerTo(type, base.storage), operands);
  }

  extract(composite: Instruction, index: number): Instruction {
    if (composite.op === Op.Constant) return composite.operands[index];
    const type = childType(composite.type, index);
    return this.emit(Op.CompositeExtract, type, [composite, this.module.literal(index)]);
  }

  construct(type: Type, parts: Instruction[]): Instruction {
    return this.emit(Op.CompositeConstruct, type, parts);
  }

  /** A count of 1 gives the scalar itself. */
  splat(scalar: Instruction, count: number): Instruction {
    return count === 1 ? scalar : this.emit(Ir.Splat, vectorOf(scalar.type, count), [scalar]);
  }

  swizzle(vector: Instruction, components: readonly number[]): Instruction {
    if (components.length === 1) return this.extract(vector, components[0]);
    const { module } = this;
    const operands = [vector, vector, ...mapped(components, (lane) => module.literal(lane))];
    return this.emit(Op.VectorShuffle, vectorOf(vector.type.scalar, components.length), operands);
  }

  /** An `If` with empty arms. */
  if(condition: Instruction, type: Type = VOID): Instruction {
    const construct = this.emit(Ir.If, type, [condition]);
    construct.blocks = [[], []];
    return construct;
  }

  /** A `Loop` with an empty body and continuing block. */
  loop(): Instruction {
    const construct = this.emit(Ir.Loop, VOID, []);
    construct.blocks = [[], []];
    return construct;
  }

  /** A `Switch` with no cases. */
  switch(selector: Instruction): Instruction {
    const construct = this.emit(Ir.Switch, VOID, [selector]);
    construct.blocks = [[]];
    return construct;
  }

  /** Adds an empty `Case` to a switch. */
  case(construct: Instruction, constants: Instruction[]): Instruction {
    const clause = this.module.create(Ir.Case, VOID, constants, this.position);
    clause.blocks = [[]];
    construct.blocks[0].push(clause);
    return clause;
  }

  /** A loop's test: leaves `loop` unless the condition holds. */
  breakUnless(condition: Instruction, loop: Instruction): void {
    const exit = this.module.create(Ir.Break, VOID, [loop], this.position);
    this.if(condition).blocks[1] = [exit];
  }
}
