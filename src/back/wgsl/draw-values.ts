// WebGPU tells a shader nothing of the draw that it is part of, so the application has to.
import { castTo } from "../../ir/emit/casts.js";
import type { Instruction } from "../../ir/instruction.js";
import { builtInIn } from "../../ir/varyings.js";
import { DRAW, readHostValue } from "../../lower/program/host-blocks.js";
import { replaceInput } from "../../lower/shared/derived-inputs.js";
import { BuiltIn } from "../../spirv/grammar/enums.generated.js";
import type { WgslContext } from "./context.js";

const MEMBERS: Partial<Record<BuiltIn, string>> = {
  [BuiltIn.DrawIndex]: "drawId",
  [BuiltIn.BaseVertex]: "baseVertex",
  [BuiltIn.BaseInstance]: "baseInstance",
};

export const drawValueOf = (input: Instruction): string | undefined =>
  MEMBERS[builtInIn(input) as BuiltIn];

export function readDrawValues({ module }: WgslContext): void {
  for (const input of module.globals.filter(drawValueOf))
    replaceInput(module, input, (builder) =>
      castTo(
        builder,
        readHostValue(builder, DRAW, drawValueOf(input) as string),
        input.type.element,
      ),
    );
}
