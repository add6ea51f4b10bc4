// Gives each instruction of a function its line and scope, and declares the user's variables.
import type { Position } from "../../base/sources.js";
import { Debug, type DebugInfo, NO_SITE } from "../../ir/debug.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { type Type, TypeKind, VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Files } from "./files.js";
import { DebugFlag, type TypeDescriber } from "./types.js";

interface Scope {
  readonly node: Instruction;
  readonly names: string[];
  /** For one that no block stands for: the step after which it is over. */
  end: number;
}

/** A handle in a local never gets to a device, and a pointer in one is another name for a variable. */
const canBeShown = ({ holdsHandle, kind, storage }: Type): boolean =>
  !holdsHandle && (kind !== TypeKind.Pointer || storage === StorageClass.PhysicalStorageBuffer);

export class FunctionDescriber {
  private readonly empty: Instruction;
  /** How many declarations of each name are in scope. */
  private readonly visible = new Map<string, number>();
  // Of the function that is being described. Steps count instructions, each before those inside it.
  private readonly lastSteps = new Map<Instruction, number>();
  private scopes: Scope[] = [];
  private parameters: readonly Instruction[] = [];
  private step = 0;

  constructor(
    private readonly module: Module,
    private readonly debug: DebugInfo,
    private readonly files: Files,
    private readonly types: TypeDescriber,
  ) {
    this.empty = debug.node(Debug.Expression);
    for (const { name } of module.globals) this.visible.set(name, 1);
  }

  describe(fn: Instruction): Instruction {
    const { debug, files, types } = this;
    const shown = ({ type }: Instruction): Instruction =>
      types.of(type.kind === TypeKind.Pointer && !canBeShown(type) ? type.element : type);
    const type = debug.node(
      Debug.TypeFunction,
      DebugFlag.Public,
      types.of(fn.type),
      ...fn.operands.map(shown),
    );
    const at = files.locate(fn.position);
    const node = debug.node(
      Debug.Function,
      fn.name,
      type,
      ...at,
      files.unit,
      fn.name,
      DebugFlag.Public,
      at[1],
    );
    this.scopes = [{ node, names: [], end: Infinity }];
    this.parameters = fn.operands;
    this.findLastSteps(fn);

    const body: Block = [];
    for (const parameter of fn.operands) {
      const { name, type } = parameter;
      if (name && type.kind === TypeKind.Pointer && !canBeShown(type))
        body.push(this.declare(parameter));
    }
    this.block(bodyOf(fn), body);
    fn.blocks[0] = body;
    fn.position = this.placed(fn.position);
    this.leave();
    return node;
  }

  private findLastSteps(fn: Instruction): void {
    let step = (this.step = 0);
    this.lastSteps.clear();
    walk(bodyOf(fn), ({ operands }) => {
      step++;
      for (const operand of operands)
        if (operand.flags & Flag.Declared) this.lastSteps.set(operand, step);
    });
  }

  private block(block: Block, out: Block): Block {
    const { scopes } = this;
    const depth = scopes.length;
    const first = block.find(({ flags }) => flags & Flag.Declared);
    if (first && this.step > 0) this.enter(first.position, Infinity);
    block.forEach((instruction, i) => {
      const { op, type, flags, position } = instruction;
      const isShown = op === Op.Variable && flags & Flag.Declared && canBeShown(type.element);
      this.step++;
      if (isShown) this.makeRoomFor(instruction, block[i + 1]);
      const declaration = isShown && this.declare(instruction);
      instruction.position = this.placed(position);
      out.push(instruction);
      if (declaration) out.push(declaration);
      if (instruction.blocks.length > 0)
        instruction.blocks = instruction.blocks.map((each) => this.block(each, []));
      while (scopes.length > depth && scopes[scopes.length - 1].end <= this.step) this.leave();
    });
    while (scopes.length > depth) this.leave();
    return out;
  }

  /**
   * Bare braces and the head of a `for` leave no block in the IR. So a loop's counter, and a variable
   * that hides another, get a scope that lasts as long as they are used.
   */
  private makeRoomFor(variable: Instruction, next: Instruction | undefined): void {
    const end = this.lastSteps.get(variable) ?? this.step;
    const isParameter = this.parameters.includes(variable.operands[0]) && this.scopes.length === 1;
    let loopEnd = this.step;
    if (next?.op === Ir.Loop) walk([next], () => loopEnd++);
    const isCounter = end > this.step && end <= loopEnd;
    if (!isParameter && (isCounter || this.visible.get(variable.name)))
      this.enter(variable.position, end);
    for (const scope of this.scopes) scope.end = Math.max(scope.end, end);
  }

  private declare(holder: Instruction): Instruction {
    const { module, debug, files, types } = this;
    const { name, type, position, operands } = holder;
    const scope = this.scopes[this.scopes.length - 1];
    const number = this.parameters.findIndex(
      (each) => each === holder || (each === operands[0] && each.name === name),
    );
    const node = debug.node(
      Debug.LocalVariable,
      name,
      types.of(type.element),
      ...files.locate(position),
      scope.node,
      DebugFlag.Local,
      ...(number < 0 ? [] : [number + 1]),
    );
    scope.names.push(name);
    this.visible.set(name, (this.visible.get(name) ?? 0) + 1);
    return module.create(Ir.DebugDeclare, VOID, [node, holder, this.empty], this.placed(position));
  }

  private enter(position: Position, end: number): void {
    const { debug, files, scopes } = this;
    const node = debug.node(
      Debug.LexicalBlock,
      ...files.locate(position),
      scopes[scopes.length - 1].node,
    );
    scopes.push({ node, names: [], end });
  }

  private leave(): void {
    for (const name of this.scopes.pop()?.names ?? [])
      this.visible.set(name, (this.visible.get(name) ?? 1) - 1);
  }

  private placed(position: Position): Position {
    const { module, debug, scopes } = this;
    const [source, line, column] = this.files.locate(position);
    const span =
      line > 0 ? [source, ...[line, line, column, column].map((n) => module.uint(n))] : undefined;
    return debug.positionOf(position, { ...NO_SITE, span, scope: scopes[scopes.length - 1].node });
  }
}
