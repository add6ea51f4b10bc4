// Changes to the shape of control flow that change nothing in what it does, but let it be proved
// uniform.
import { Builder } from "../../ir/builder.js";
import { named } from "../../ir/emit/names.js";
import { breakingArm, canReachEnd } from "../../ir/flow.js";
import { type Block, bodyOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { BOOL, VOID } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { isBarrier, mainOf } from "./early-returns.js";
import type { Graph } from "./uniformity-graph.js";

const mayWait = (block: Block): boolean =>
  contains(block, (each) => isBarrier(each) || each.op === Op.FunctionCall);

/** `if c { A } else { B }` at the end of a block becomes `if !c { B; return; } A`. */
function returnInstead(module: Module, block: Block): Block {
  const at = block.length - (block.at(-1)?.op === Op.Return ? 2 : 1);
  const last = block[at];
  if (last?.op !== Ir.If || last.type !== VOID) return block;
  const waiting = last.blocks.findIndex(mayWait);
  const other = last.blocks[1 - waiting];
  if (waiting < 0 || mayWait(other)) return block;
  if (canReachEnd(other)) other.push(module.create(Op.Return, VOID, [], last.position));
  const [rest] = last.blocks.splice(waiting, 1, []);
  return [...block.slice(0, at + 1), ...returnInstead(module, rest)];
}

/**
 * An invocation that skips the branch at the end of a compute shader has returned early, which is
 * also what optimizers make of an early return. This spells those returns out.
 */
export function returnBeforeLastBranches(module: Module): void {
  for (const { stage, fn } of module.entryPoints) {
    const main = mainOf(module, fn);
    if (stage === "compute" && main.type === VOID)
      main.blocks[0] = returnInstead(module, bodyOf(main));
  }
}

/**
 * In two spellings of a loop, Tint counts a way from the end of its body to the next trip even if
 * that end cannot be reached: a `while` that never repeats, and a `loop` that repeats but has no
 * `continuing`. A declaration in the right place makes the printer choose another spelling.
 */
export function respellCutLoops(module: Module, { cutLoops, demands }: Graph): void {
  if (cutLoops.length === 0) return;
  const demanded = new Set(demands.map(({ node }) => node));
  for (const node of demanded) for (const input of node.inputs) demanded.add(input);
  for (const { loop, repeats, tops } of cutLoops) {
    const [body, continuing] = loop.blocks;
    const isAtRisk = repeats
      ? continuing.length === 0
      : body.some((each) => breakingArm(each) >= 0);
    if (!isAtRisk || !tops.some((node) => demanded.has(node))) continue;
    const builder = new Builder(module);
    builder.position = loop.position;
    named(builder, module.constant(BOOL, repeats), "repeats");
    (repeats ? continuing : body).unshift(...builder.block);
  }
}
