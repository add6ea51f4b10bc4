// Promotes the locals that are only ever loaded and stored whole to values and phis, by Cytron's
// method. It changes the blocks and not the IR, which may be written again for a newer version.
import { extended, mapped } from "../../base/lists.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { containsType, isOpaque, type Type, TypeKind } from "../../ir/types.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { BasicBlock, Phi } from "./blocks.js";

class Local {
  /** The blocks that assign to it. */
  readonly assignments: BasicBlock[] = [];
  /** What it holds at the point that renaming has reached. */
  value: Instruction;

  constructor(
    readonly variable: Instruction,
    readonly unset: Instruction,
  ) {
    this.value = unset;
  }
}

interface LocalPhi extends Phi {
  readonly local: Local;
  readonly block: BasicBlock;
}

/** A block in the dominator tree. */
class Node {
  readonly children: Node[] = [];
  readonly frontier: Node[] = [];
  readonly phis: LocalPhi[] = [];

  constructor(
    readonly block: BasicBlock,
    readonly dominator: Node | undefined,
  ) {}
}

const cannotBeValue = (type: Type): boolean =>
  isOpaque(type) ||
  (type.kind === TypeKind.Pointer && type.storage !== StorageClass.PhysicalStorageBuffer);

function findLocals(module: Module, blocks: readonly BasicBlock[]): Map<Instruction, Local> {
  const locals = new Map<Instruction, Local>();
  for (const block of blocks) {
    for (const instruction of block.code) {
      const { op, type, operands } = instruction;
      const isWhole =
        op === Op.Load ? operands.length === 1 : op === Op.Store && operands.length === 2;
      for (let i = isWhole ? 1 : 0; i < operands.length; i++) {
        if (operands[i].op === Op.Variable) locals.delete(operands[i]);
      }
      if (op === Op.Store) locals.get(operands[0])?.assignments.push(block);
      if (op !== Op.Variable || instruction.annotations.length > 0) continue;
      if (containsType(type.element, cannotBeValue)) continue;
      const local = new Local(instruction, module.undefined(type.element));
      local.assignments.push(block);
      locals.set(instruction, local);
    }
  }
  return locals;
}

function commonDominator(a: Node, b: Node): Node {
  while (a !== b) {
    if (a.block.order > b.block.order) a = a.dominator as Node;
    else b = b.dominator as Node;
  }
  return a;
}

/** By block order. A block that cannot be reached has no node. */
function dominatorTree(blocks: readonly BasicBlock[]): (Node | undefined)[] {
  const nodes: (Node | undefined)[] = [];
  for (const block of blocks) {
    let dominator: Node | undefined;
    // From the last, so that a long run of breaks is climbed once.
    for (let i = block.predecessors.length - 1; i >= 0; i--) {
      const node = nodes[block.predecessors[i].order];
      if (node) dominator = dominator ? commonDominator(dominator, node) : node;
    }
    const node = dominator || block.order === 0 ? new Node(block, dominator) : undefined;
    if (node) dominator?.children.push(node);
    nodes.push(node);
  }
  for (const join of nodes) {
    if (!join || join.block.predecessors.length < 2) continue;
    for (const { order } of join.block.predecessors) {
      for (let node = nodes[order]; node && node !== join.dominator; node = node.dominator) {
        if (node.frontier.at(-1) === join) break;
        node.frontier.push(join);
      }
    }
  }
  return nodes;
}

class Promotion {
  private readonly nodes: (Node | undefined)[];
  private readonly phis = new Map<Instruction, LocalPhi>();

  constructor(
    private readonly module: Module,
    private readonly blocks: readonly BasicBlock[],
    private readonly locals: Map<Instruction, Local>,
    private readonly substitutes: Map<Instruction, Instruction>,
  ) {
    this.nodes = dominatorTree(blocks);
  }

  run(): void {
    for (const local of this.locals.values()) this.placePhis(local);
    this.rename();
    while (this.removeTrivialPhis());
    this.keepUsedPhis();
  }

  private placePhis(local: Local): void {
    const { type, flags, position } = local.variable;
    const pending = local.assignments;
    for (let assigned = pending.pop(); assigned; assigned = pending.pop()) {
      for (const { block, phis } of this.nodes[assigned.order]?.frontier ?? []) {
        if (phis.at(-1)?.local === local) continue;
        const result = this.module.create(Op.Phi, type.element, [], position);
        result.flags = flags & Flag.Relaxed;
        const phi = { result, values: mapped(block.predecessors, () => local.unset), local, block };
        phis.push(phi);
        this.phis.set(result, phi);
        pending.push(block);
      }
    }
  }

  /** Goes down the dominator tree, with a stack of its own: the tree is as deep as code is long. */
  private rename(): void {
    const undo: [Local, Instruction][] = [];
    const assign = (local: Local, value: Instruction): void => {
      undo.push([local, local.value]);
      local.value = value;
    };
    const stack = [{ node: this.nodes[0] as Node, undoLength: 0 }];
    for (let frame = stack.pop(); frame; frame = stack.pop()) {
      while (undo.length > frame.undoLength) {
        const [local, value] = undo.pop() as [Local, Instruction];
        local.value = value;
      }
      const { block, phis, children } = frame.node;
      for (const { local, result } of phis) assign(local, result);
      this.renameCode(block, assign);
      for (const successor of block.successors) {
        const joined = this.nodes[successor.order]?.phis ?? [];
        const edge = joined.length > 0 ? successor.predecessors.indexOf(block) : -1;
        for (const { values, local } of joined) values[edge] = local.value;
      }
      for (const node of children) stack.push({ node, undoLength: undo.length });
    }
  }

  private renameCode(block: BasicBlock, assign: (local: Local, value: Instruction) => void): void {
    const kept: Instruction[] = [];
    for (const instruction of block.code) {
      const { op, type, operands, flags, position } = instruction;
      const isAccess = op === Op.Load || op === Op.Store;
      const local =
        (isAccess || op === Op.Variable) && this.locals.get(isAccess ? operands[0] : instruction);
      if (!local) {
        kept.push(instruction);
      } else if (op !== Op.Load) {
        assign(local, operands.at(-1) ?? local.unset);
      } else if (flags & Flag.NonUniform) {
        const copy = this.module.create(Op.CopyObject, type, [local.value], position);
        copy.flags = flags;
        kept.push(copy);
        this.substitutes.set(instruction, copy);
      } else {
        this.substitutes.set(instruction, this.resolved(local.value));
      }
    }
    block.code = kept;
  }

  private resolved(value: Instruction): Instruction {
    while (value.op === Op.Load || value.op === Op.Phi) {
      const substitute = this.substitutes.get(value);
      if (!substitute) break;
      value = substitute;
    }
    return value;
  }

  /** A phi that chooses between itself and one other value is that value. */
  private removeTrivialPhis(): boolean {
    const before = this.phis.size;
    for (const node of this.nodes) {
      for (const phi of node?.phis ?? []) {
        const only = this.phis.has(phi.result) && this.onlyValue(phi);
        if (!only) continue;
        this.substitutes.set(phi.result, only);
        this.phis.delete(phi.result);
      }
    }
    return this.phis.size < before;
  }

  private onlyValue({ result, values, block }: LocalPhi): Instruction | undefined {
    let only: Instruction | undefined;
    for (let i = 0; i < values.length; i++) {
      const value = this.resolved(values[i]);
      if (value === result || !this.nodes[block.predecessors[i].order]) continue;
      if (only && value !== only) return undefined;
      only = value;
    }
    return only;
  }

  private keepUsedPhis(): void {
    const used: LocalPhi[] = [];
    const use = (operand: Instruction): void => {
      if (operand.op !== Op.Load && operand.op !== Op.Phi) return;
      const phi = this.phis.get(this.resolved(operand));
      if (phi && this.phis.delete(phi.result)) used.push(phi);
    };
    for (const { phis, code, choice } of this.blocks) {
      for (const { values } of phis) values.forEach(use);
      for (const { operands } of code) operands.forEach(use);
      if (choice) use(choice.operands[0]);
    }
    // The list grows as it is read.
    for (const phi of used) {
      phi.block.phis = extended(phi.block.phis, phi);
      phi.values.forEach(use);
    }
  }
}

/** Adds to `substitutes` the value that stands for each load and phi that is gone. */
export function promoteToPhis(
  module: Module,
  blocks: readonly BasicBlock[],
  substitutes: Map<Instruction, Instruction>,
): void {
  const locals = findLocals(module, blocks);
  if (locals.size > 0) new Promotion(module, blocks, locals, substitutes).run();
}
