// In text it is the type of the memory that says whether an atomic minimum or maximum is signed. One
// that wants the other sign becomes a loop around a compare-exchange.
import type { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import type { Scan } from "../../../ir/scan.js";
import { BOOL } from "../../../ir/types.js";
import { rewriteModule } from "../../../ir/walk.js";
import { MemorySemantics, Op, Std } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

const ORDERINGS: Partial<Record<Opcode, readonly [choose: Std, signed: boolean]>> = {
  [Op.AtomicSMin]: [Std.SMin, true],
  [Op.AtomicSMax]: [Std.SMax, true],
  [Op.AtomicUMin]: [Std.UMin, false],
  [Op.AtomicUMax]: [Std.UMax, false],
};

export const ordersAtomics = (scan: Scan, signed: boolean): boolean =>
  signed ? scan.finds(Op.AtomicSMin, Op.AtomicSMax) : scan.finds(Op.AtomicUMin, Op.AtomicUMax);

function lowerOrdering(
  { op, type, operands }: Instruction,
  builder: Builder,
): Instruction | undefined {
  const ordering = ORDERINGS[op];
  if (!ordering || ordering[1] === operands[0].type.element.signed) return undefined;
  const { module } = builder;
  const [pointer, scope, semantics, value] = operands;
  // The first trip only guesses, and learns from its failure what the memory holds.
  const seen = builder.variable("seen", type, module.filled(type, 0));
  const loop = builder.loop();
  builder.within(loop.blocks[0], () => {
    const expected = builder.load(seen);
    const chosen = builder.emit(ordering[0], type, [expected, value]);
    const relaxed = module.uint(MemorySemantics.Relaxed);
    const exchange = [pointer, scope, semantics, relaxed, chosen, expected];
    builder.store(seen, builder.emit(Op.AtomicCompareExchange, type, exchange));
    builder.breakUnless(builder.emit(Op.INotEqual, BOOL, [builder.load(seen), expected]), loop);
  });
  return builder.load(seen);
}

export function fitAtomicSigns({ module }: TextContext): void {
  rewriteModule(module, keepingNames(lowerOrdering));
}
