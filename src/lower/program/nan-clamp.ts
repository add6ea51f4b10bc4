import type { Module } from "../../ir/module.js";
import type { Opcode } from "../../ir/opcodes.js";
import { walkModule } from "../../ir/walk.js";
import { Std } from "../../spirv/grammar/enums.generated.js";

const IGNORING_NAN: Partial<Record<Opcode, Std>> = {
  [Std.FMin]: Std.NMin,
  [Std.FMax]: Std.NMax,
  [Std.FClamp]: Std.NClamp,
};

/** Makes `min`, `max` and `clamp` give the other operand where one is a NaN. */
export function clampNans(module: Module): void {
  walkModule(module, (instruction) => {
    instruction.op = IGNORING_NAN[instruction.op] ?? instruction.op;
  });
}
