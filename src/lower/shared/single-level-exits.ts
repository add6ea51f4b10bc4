// SPIR-V and the text languages can only break from the innermost loop or switch, and continue the
// innermost loop. A jump that goes further sets a flag and breaks. After each construct on its way,
// a test of the flag breaks again, or makes the jump itself once that can be said.
import { Builder } from "../../ir/builder.js";
import { canComplete } from "../../ir/flow.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { Has, Scan } from "../../ir/scan.js";
import { isTerminator } from "../../ir/traits.js";
import { BOOL, pointerTo, VOID } from "../../ir/types.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** All the far jumps of one kind to one construct. */
interface Route {
  readonly op: Ir.Break | Ir.Continue;
  readonly target: Instruction;
  readonly flag: Instruction;
}

/** A loop or switch, with what encloses it. */
interface Level {
  readonly construct: Instruction;
  readonly outer: Level | undefined;
  /** The innermost loop, which may be the construct itself. */
  readonly loop: Instruction | undefined;
  /** The routes that leave it on their way out. */
  readonly leaving: Set<Route>;
}

const isNear = (op: Route["op"], target: Instruction, level: Level): boolean =>
  target === (op === Ir.Break ? level.construct : level.loop);

class ExitLowering {
  private readonly builder: Builder;

  constructor(private readonly module: Module) {
    this.builder = new Builder(module);
  }

  block(block: Block, level: Level | undefined): Block {
    const { builder } = this;
    const rebuilt: Block = [];
    for (const instruction of block) {
      const { op, operands, blocks, position } = instruction;
      builder.block = rebuilt;
      builder.position = position;
      if ((op === Ir.Break || op === Ir.Continue) && level && !isNear(op, operands[0], level)) {
        this.farJump(op, operands[0], level);
      } else if (op === Ir.Loop || op === Ir.Switch) {
        this.construct(instruction, level);
        if (isTerminator(rebuilt[rebuilt.length - 1].op)) break;
      } else {
        rebuilt.push(instruction);
        for (let i = 0; i < blocks.length; i++) blocks[i] = this.block(blocks[i], level);
      }
    }
    return rebuilt;
  }

  private farJump(op: Route["op"], target: Instruction, level: Level): void {
    const { builder, module } = this;
    // The flag is declared in front of the last construct that the jump has to break from.
    let last = level;
    while (!isNear(op, target, last.outer as Level)) last = last.outer as Level;
    const known = [...last.leaving].find((each) => each.op === op && each.target === target);
    const route = known ?? { op, target, flag: this.newFlag(op) };
    for (let each = level; each !== last.outer; each = each.outer as Level) each.leaving.add(route);
    builder.store(route.flag, module.constant(BOOL, true));
    builder.emit(Ir.Break, VOID, [level.construct]);
  }

  private newFlag(op: Route["op"]): Instruction {
    const { module, builder } = this;
    const type = pointerTo(BOOL, StorageClass.Function);
    const flag = module.create(Op.Variable, type, [module.constant(BOOL, false)], builder.position);
    flag.name = op === Ir.Break ? "leaving" : "skipping";
    return flag;
  }

  private construct(construct: Instruction, outer: Level | undefined): void {
    const { builder } = this;
    const { block } = builder;
    const { op, blocks, position } = construct;
    const loop = op === Ir.Loop ? construct : outer?.loop;
    const level: Level = { construct, outer, loop, leaving: new Set() };
    const couldComplete = canComplete(construct);
    for (let i = 0; i < blocks.length; i++) blocks[i] = this.block(blocks[i], level);

    builder.block = block;
    builder.position = position;
    const routes = [...level.leaving];
    const endsHere = ({ op, target }: Route): boolean => isNear(op, target, outer as Level);
    for (const route of routes) if (endsHere(route)) block.push(route.flag);
    block.push(construct);
    routes.forEach((route, i) => {
      const jump = endsHere(route)
        ? this.module.create(route.op, VOID, [route.target], position)
        : this.module.create(Ir.Break, VOID, [(outer as Level).construct], position);
      // If only far jumps leave the construct, the last of them needs no test.
      if (!couldComplete && i === routes.length - 1) block.push(jump);
      else builder.if(builder.load(route.flag)).blocks[0].push(jump);
    });
  }
}

/** Afterwards every `Break` and `Continue` names the innermost construct that it can. */
export function makeExitsSingleLevel(
  module: Module,
  { featuresByFunction } = new Scan(module),
): void {
  module.functions.forEach((fn, i) => {
    if (featuresByFunction[i] & Has.FarJump)
      fn.blocks[0] = new ExitLowering(module).block(bodyOf(fn), undefined);
  });
}
