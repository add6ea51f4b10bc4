// Tint counts each `else if` as a level of nesting and each block as two, and stops at 127. So a long
// chain is cut: its last `else` sets a flag, and the rest follows under that flag.
import { Builder } from "../../ir/builder.js";
import type { Block, Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { BOOL, VOID } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

const MAX_LEVELS = 80;

/** Whether all that comes before an arm's test prints inside it, which makes it an `else if`. */
const isPlainElse = (block: Block): boolean =>
  block
    .slice(0, -1)
    .every(({ op, type, name }) => type !== VOID && op !== Op.Variable && op !== Ir.If && !name);

/** Cuts the chain that starts at `block[index]`, if it is long. What is added follows from there. */
export function cutChain(module: Module, block: Block, index: number): void {
  const links: Instruction[] = [];
  let link: Instruction | undefined = block[index];
  for (let levels = 0; levels < MAX_LEVELS; link = link.blocks[1].at(-1)) {
    if (link?.op !== Ir.If || link.type !== VOID) return;
    links.push(link);
    levels += isPlainElse(link.blocks[1]) ? 1 : 2;
  }
  const { blocks, position } = links[links.length - 1];
  const rest = blocks[1];
  const leftBehind = new Set(links.slice(0, -1).flatMap((each) => each.blocks[1]));
  let canMove = link?.op === Ir.If;
  walk(rest, ({ operands }) => (canMove &&= !operands.some((each) => leftBehind.has(each))));
  if (!canMove) return;

  const builder = new Builder(module);
  builder.position = position;
  const flag = builder.variable("isUnmatched", BOOL, module.constant(BOOL, false));
  builder.within((blocks[1] = []), () => builder.store(flag, module.constant(BOOL, true)));
  builder.block.push(links[0]);
  builder.if(builder.load(flag)).blocks[0] = rest;
  block.splice(index, 1, ...builder.block);
}
