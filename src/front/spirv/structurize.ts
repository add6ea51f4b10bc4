// Turns a control-flow graph into nested constructs, by walking its dominator tree.
//
// A block with one predecessor stands where it is branched to. Any other is a follower: it stands
// after the branch of its dominator, and is reached by running off the end of what comes before it,
// or else by a `Break`. Where there is no loop or switch to break from, that code is wrapped in a
// switch with only a default.
//
// A phi becomes a variable that each edge sets, or the result of an `If`. The code that this leaves
// still names phis, and values that are out of scope: see `ScopeRepairer`.
import { fail } from "../../base/diagnostics.js";
import { Builder } from "../../ir/builder.js";
import { canReachEnd } from "../../ir/flow.js";
import { type Block, Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { VOID } from "../../ir/types.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { arrangeCases } from "./cases.js";
import { isLegalContinuing, settleContinuing } from "./continuing.js";
import { analyze, type BasicBlock } from "./graph.js";
import { copyPhis, declarePhis, settlePhis } from "./phis.js";

/** How to get to a follower from the code that comes before it. */
interface Exit {
  /** What a jump names. Without one, a wrapper is made when the first jump needs it. */
  construct: Instruction | undefined;
  readonly op: Ir.Break | Ir.Continue;
  readonly jumps: Instruction[];
}

/** Where control goes when it runs off the end of the IR block that is being filled. */
type Next = BasicBlock | undefined;

/** A test that skips to the end nests what it guards. Deeper than this, it jumps instead. */
const MAX_GUARD_DEPTH = 16;

class Structurizer {
  private depth = 0;
  private readonly builder: Builder;
  private readonly exits = new Map<BasicBlock, Exit>();

  constructor(private readonly module: Module) {
    this.builder = new Builder(module);
  }

  /** Appends `first`, and all that it dominates, to `code`. */
  fill(code: Block, first: Next, next: Next): void {
    const { builder } = this;
    const outer = builder.block;
    builder.block = code;
    this.depth++;
    for (let block = first; block;) {
      block = block.continueTarget ? this.loop(block) : this.plain(block, next);
    }
    this.depth--;
    builder.block = outer;
  }

  // Each of these gives the block that comes after it in the same IR block, if there is one.

  private plain(block: BasicBlock, next: Next, followers = block.followers): Next {
    const { builder } = this;
    for (const instruction of block.code) builder.block.push(instruction);
    builder.position = block.position;
    if (block.cases) return this.switch(block, next);
    if (followers.length === 0) return this.branch(block, next, false);

    const start = this.open(followers);
    this.fill(builder.block, this.branch(block, followers[0], true), followers[0]);
    return this.close(followers, start);
  }

  /** Declares the followers' phis and lets jumps reach them. Gives the index where code starts. */
  private open(followers: readonly BasicBlock[]): number {
    for (const follower of followers) {
      declarePhis(this.builder, follower);
      this.exits.set(follower, { construct: undefined, op: Ir.Break, jumps: [] });
    }
    return this.builder.block.length;
  }

  /** Appends all the followers but the last, which it gives. */
  private close(followers: readonly BasicBlock[], start: number): Next {
    followers.forEach((follower, i) => {
      this.land(follower, start);
      if (i + 1 < followers.length) this.fill(this.builder.block, follower, followers[i + 1]);
    });
    return followers.at(-1);
  }

  /** Ends the code that may jump to `target`, and wraps it if a jump needs that. */
  private land(target: BasicBlock, start: number): void {
    const { construct, jumps } = this.exits.get(target) as Exit;
    this.exits.delete(target);
    if (!construct && jumps.length > 0) this.wrap(start, jumps);
  }

  /** Puts the current block from `start` on in a switch, and has `jumps` break out of that. */
  private wrap(start: number, jumps: readonly Instruction[]): void {
    const { builder } = this;
    const code = builder.block.splice(start);
    const wrapper = builder.switch(this.module.int(0));
    const clause = builder.case(wrapper, []);
    clause.flags = Flag.DefaultCase;
    clause.blocks = [code];
    for (const jump of jumps) {
      jump.op = Ir.Break;
      jump.operands = [wrapper];
    }
  }

  private branch(block: BasicBlock, next: Next, hasFollower: boolean): Next {
    const { targets } = block;
    if (targets.length === 0) return undefined;
    if (targets.length === 1 || targets[0] === targets[1])
      return this.edge(block, targets[0], next);

    // A test that only leaves needs no second arm, and what it guards is not nested.
    const isHeader = hasFollower && next === block.merge;
    const leaving = isHeader
      ? -1
      : this.leavingArm(targets, this.depth > MAX_GUARD_DEPTH ? undefined : next);
    const construct = this.builder.if(block.selector as Instruction);
    if (!block.continueTarget) construct.operands.push(...block.hints);
    if (leaving >= 0) {
      this.arm(construct.blocks[leaving], block, targets[leaving], undefined);
      return this.edge(block, targets[1 - leaving], next);
    }
    targets.forEach((target, i) => this.arm(construct.blocks[i], block, target, next));
    if (isHeader && block.followers.length === 1) {
      settlePhis(this.builder, construct, block, next as BasicBlock);
    }
    return undefined;
  }

  /** The index of a target that takes a jump, a `Break` by preference, or -1. */
  private leavingArm(targets: readonly BasicBlock[], next: Next): number {
    const jumps = targets.map((target) => target !== next && this.exits.get(target)?.op);
    return jumps.includes(Ir.Break) ? jumps.indexOf(Ir.Break) : jumps.indexOf(Ir.Continue);
  }

  private arm(code: Block, from: BasicBlock, to: BasicBlock, next: Next): void {
    const { builder } = this;
    builder.within(code, () => this.fill(code, this.edge(from, to, next), next));
    builder.position = from.position;
  }

  private edge(from: BasicBlock, to: BasicBlock, next: Next): Next {
    const { builder } = this;
    const isInline = !to.isFollower && to.order > from.order;
    if (isInline) declarePhis(builder, to);
    copyPhis(builder, from, to);
    if (isInline) return to;
    if (to === next) return undefined;
    const exit = this.exits.get(to);
    if (!exit) {
      const message = `this branch goes to %${to.id}, in the middle of another construct`;
      fail("unstructured-control-flow", message, from.position);
    }
    exit.jumps.push(builder.emit(exit.op, VOID, exit.construct ? [exit.construct] : []));
    return undefined;
  }

  private loop(header: BasicBlock): Next {
    const { builder, exits } = this;
    const merge = header.merge as BasicBlock;
    const target = header.continueTarget as BasicBlock;
    const hasContinuing = header.followers.includes(target);
    const outside = header.followers.filter(({ order }) => order >= merge.order);
    const inside = header.followers.filter((each) => each.order < merge.order && each !== target);
    const onward = hasContinuing ? target : header;

    builder.position = header.position;
    const start = this.open(outside);
    if (hasContinuing) declarePhis(builder, target);
    const loop = builder.loop();
    loop.operands.push(...header.hints);
    const [body, continuing] = loop.blocks;
    if (outside.length > 0) exits.set(outside[0], { construct: loop, op: Ir.Break, jumps: [] });

    const repeat: Exit = { construct: loop, op: Ir.Continue, jumps: [] };
    exits.set(onward, repeat);
    builder.within(body, () => this.fill(body, this.plain(header, onward, inside), onward));
    exits.delete(onward);
    if (hasContinuing) {
      const again: Exit = { construct: loop, op: Ir.Continue, jumps: [] };
      exits.set(header, again);
      this.fill(continuing, target, header);
      exits.delete(header);
      if (!isLegalContinuing(loop)) {
        if (repeat.jumps.length > 0) builder.within(body, () => this.wrap(0, repeat.jumps));
        loop.blocks = [body.concat(continuing), []];
      } else if (repeat.jumps.length === 0) {
        settleContinuing(loop, header.phis);
      }
    }
    return this.close(outside, start);
  }

  private switch(header: BasicBlock, outerNext: Next): Next {
    const { builder, exits } = this;
    const { clauses, followers } = arrangeCases(header);
    for (const { target, isEntered } of clauses) if (isEntered) declarePhis(builder, target);
    const start = this.open(followers);
    const next = followers.at(0) ?? outerNext;
    // Nothing can read these before control gets there, so the cases need no code for them.
    for (const { target, isEntered } of clauses) {
      if (isEntered || target === followers[0]) copyPhis(builder, header, target);
    }
    const construct = builder.switch(header.selector as Instruction);
    construct.operands.push(...header.hints);
    const exit = exits.get(followers[0]);
    if (exit) exit.construct = construct;

    for (const { target, constants, isDefault, isEntered, fallsTo } of clauses) {
      const isEmpty = target === followers[0];
      if (isEmpty && isDefault) continue;
      builder.position = header.position;
      const clause = builder.case(construct, constants);
      if (isDefault) clause.flags = Flag.DefaultCase;
      if (isEmpty) continue;
      builder.within(clause.blocks[0], () => {
        if (fallsTo) exits.set(fallsTo, { construct: undefined, op: Ir.Break, jumps: [] });
        const first = isEntered ? target : this.edge(header, target, fallsTo ?? next);
        this.fill(builder.block, first, fallsTo ?? next);
        if (!fallsTo) return;
        this.land(fallsTo, 0);
        if (canReachEnd(builder.block)) builder.emit(Ir.Fallthrough, VOID, []);
      });
    }

    if (clauses.length === 1 && !exit?.jumps.length) {
      builder.block.pop();
      const code = construct.blocks[0].at(0)?.blocks[0] ?? [];
      for (const instruction of code) builder.block.push(instruction);
    }
    return this.close(followers, start);
  }
}

export function structurize(module: Module, entry: BasicBlock): Block {
  let body = entry.code;
  if (entry.targets.length > 0) {
    body = [];
    analyze(entry);
    new Structurizer(module).fill(body, entry, undefined);
  }
  if (body.at(-1)?.op === Op.Return) body.pop();
  return body;
}
