// What WGSL demands of control flow: every loop has a way out, and every switch has a default.
import { Builder } from "../../ir/builder.js";
import { isTargetOf } from "../../ir/flow.js";
import { type Block, bodyOf, Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { BOOL } from "../../ir/types.js";
import { contains } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { endWithReturns } from "../text/passes/function-ends.js";
import type { WgslContext } from "./context.js";
import { cutChain } from "./long-chains.js";

const isReturn = ({ op }: Instruction): boolean => op === Op.Return || op === Op.ReturnValue;
export function legalizeControlFlow(context: WgslContext): void {
  const { module } = context;
  const builder = new Builder(module);
  function legalize(block: Block): void {
    for (let i = 0; i < block.length; i++) {
      if (block[i].op === Ir.If) cutChain(module, block, i);
      const construct = block[i];
      const { op, blocks } = construct;
      if (blocks.length === 0) continue;
      blocks.forEach(legalize);
      builder.position = construct.position;
      if (op === Ir.Switch && !blocks[0].some(({ flags }) => flags & Flag.DefaultCase))
        builder.case(construct, []).flags |= Flag.DefaultCase;
      if (op === Ir.Loop && !isTargetOf(construct, Ir.Break) && !contains(blocks[0], isReturn)) {
        builder.block = [];
        builder.breakUnless(module.constant(BOOL, true), construct);
        blocks[0] = [...builder.block, ...blocks[0]];
      }
    }
  }
  for (const fn of module.functions) legalize(bodyOf(fn));
  endWithReturns(context);
}
