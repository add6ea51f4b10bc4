// Replaces an `If` by selections, where running both of its arms is harmless and costs little.
import { Builder } from "../ir/builder.js";
import { type Block, bodyOf, Flag, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir, type Opcode } from "../ir/opcodes.js";
import { indicesOf, isAccessChain, rootOf } from "../ir/pointers.js";
import { has, isFloating, OpTrait } from "../ir/traits.js";
import { childType, isScalarOrVector, VOID } from "../ir/types.js";
import { Op, SelectionControl, StorageClass } from "../spirv/grammar/enums.generated.js";
import { forgetValue } from "./debug-info.js";
import { constantIndex } from "./shared/constants.js";
import { findLocals, isPlainAccess } from "./shared/memory.js";

const MAX_COST = 8;
/** For an `If` that is marked for flattening. */
const MAX_FLATTENED_COST = 64;
const NEVER = 255;

function costOfOpcode(op: Opcode): number {
  if (op === Op.FDiv || op === Op.Dot) return 2;
  return has(op, OpTrait.Cheap) ? 1 : has(op, OpTrait.Costly) ? 4 : NEVER;
}

/** Whether it points to an input, which is always there to read. A descriptor need not be. */
function isAlwaysReadable(pointer: Instruction): boolean {
  const { storage } = pointer.type;
  if (storage !== StorageClass.Input && storage !== StorageClass.PushConstant) return false;
  let type = rootOf(pointer).type.element;
  for (const index of indicesOf(pointer)) {
    const at = constantIndex(index, type);
    if (at < 0) return false;
    type = childType(type, at);
  }
  return true;
}

class Converter {
  isChanged = false;
  private locals: Set<Instruction> | undefined = undefined;

  constructor(
    private readonly module: Module,
    private readonly fn: Instruction,
  ) {}

  /** Inner constructs go first, so that a chain of them can collapse. */
  block(block: Block): Block {
    const builder = new Builder(this.module);
    for (let j = 0; j < block.length; j++) {
      const instruction = block[j];
      const { op, blocks } = instruction;
      for (let i = 0; i < blocks.length; i++) blocks[i] = this.block(blocks[i]);
      if (op === Ir.If && this.isWorthConverting(instruction)) this.convert(instruction, builder);
      else builder.block.push(instruction);
    }
    return builder.block;
  }

  private isLocal(pointer: Instruction): boolean {
    return pointer.op === Op.Variable && (this.locals ??= findLocals(this.fn)).has(pointer);
  }

  private isWorthConverting({ type, operands, blocks }: Instruction): boolean {
    const control = operands.length > 1 ? numberOf(operands[1]) : SelectionControl.None;
    if (control & SelectionControl.DontFlatten) return false;
    if (type !== VOID && !isScalarOrVector(type)) return false;
    let budget = control & SelectionControl.Flatten ? MAX_FLATTENED_COST : MAX_COST;
    for (const arm of blocks) {
      for (const instruction of arm) if ((budget -= this.costOf(instruction)) < 0) return false;
    }
    return true;
  }

  private costOf(instruction: Instruction): number {
    const { op, operands, annotations } = instruction;
    if (annotations.length > 0) return NEVER;
    if (op === Ir.Yield || op === Ir.DebugValue) return 0;
    if (isAccessChain(instruction)) return isAlwaysReadable(instruction) ? 0 : NEVER;
    if (op === Op.Store) {
      return isScalarOrVector(operands[1].type) && this.isLocal(operands[0]) ? 1 : NEVER;
    }
    if (op !== Op.Load) return costOfOpcode(op);
    if (this.isLocal(operands[0])) return 0;
    return isAlwaysReadable(operands[0]) && isPlainAccess(instruction) ? 1 : NEVER;
  }

  /** Appends what an arm computes, and gives the last value that it stores to each local. */
  private hoist(arm: Block, out: Block): Map<Instruction, Instruction> {
    const stored = new Map<Instruction, Instruction>();
    for (const instruction of arm) {
      const { op, operands } = instruction;
      if (op === Op.Store) stored.set(operands[0], operands[1]);
      else if (op !== Ir.Yield && op !== Ir.DebugValue) out.push(instruction);
      const value = op === Op.Load && stored.get(operands[0]);
      if (!value) continue;
      instruction.op = Op.CopyObject;
      instruction.operands = [value];
    }
    return stored;
  }

  /** What an arm told a debugger of the value that it stored is now said of the chosen one. */
  private sayResults(arm: Block, results: Map<Instruction, Instruction>, out: Block): void {
    let store: Instruction | undefined;
    for (const instruction of arm) {
      const { op, operands } = instruction;
      if (op === Op.Store) store = instruction;
      if (op !== Ir.DebugValue) continue;
      const isOfStore =
        store?.operands[1] === operands[1] && operands.slice(3).every((x) => isFloating(x.op));
      if (store && isOfStore) operands[1] = results.get(store.operands[0]) as Instruction;
      out.push(isOfStore ? instruction : forgetValue(this.module, instruction));
    }
  }

  private convert(construct: Instruction, builder: Builder): void {
    const { type, blocks, position } = construct;
    const [condition] = construct.operands;
    const arms = blocks.map((arm) => this.hoist(arm, builder.block));
    builder.position = position;
    const results = new Map<Instruction, Instruction>();
    for (const variable of new Set(arms.flatMap((stored) => [...stored.keys()]))) {
      const values = arms.map((stored) => stored.get(variable) ?? builder.load(variable));
      const chosen = builder.emit(Op.Select, variable.type.element, [condition, ...values]);
      chosen.flags = variable.flags & Flag.Relaxed;
      builder.store(variable, chosen);
      results.set(variable, chosen);
    }
    if (this.module.debug) for (const arm of blocks) this.sayResults(arm, results, builder.block);
    if (type !== VOID) {
      construct.op = Op.Select;
      construct.operands = [condition, ...blocks.map((arm) => arm[arm.length - 1].operands[0])];
      construct.blocks = [];
      builder.block.push(construct);
    }
    this.isChanged = true;
  }
}

export function convertIfs(module: Module): boolean {
  let isChanged = false;
  for (const fn of module.functions) {
    const converter = new Converter(module, fn);
    fn.blocks[0] = converter.block(bodyOf(fn));
    isChanged ||= converter.isChanged;
  }
  return isChanged;
}
