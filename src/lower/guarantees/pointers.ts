// WGSL's pointers can do what no target's can: be passed from any memory, and view a buffer as
// another type. Once each is traced to its variable, they are plain access chains.
import { keepingNames } from "../../ir/emit/names.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Layout } from "../../ir/layout.js";
import type { Module } from "../../ir/module.js";
import type { Type } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import { specializePointerParameters } from "../shared/pointer-parameters.js";
import { flattenBufferViews } from "./buffer-views.js";
import { arrayLength } from "./indices.js";

interface Untraced {
  readonly module: Module;
  readonly buffers: ReadonlyMap<Instruction, Type>;
  readonly layout: Layout;
}

export function tracePointers({ module, buffers, layout }: Untraced, clampsIndices: boolean): void {
  specializePointerParameters(module);
  if (buffers.size > 0) flattenBufferViews(module, buffers, layout, clampsIndices);
  // An `ArrayLength` of the array itself gets the struct and the member that SPIR-V wants.
  rewriteModule(
    module,
    keepingNames(({ op, operands }, builder) =>
      op === Op.ArrayLength && operands.length === 1
        ? arrayLength(builder, operands[0])
        : undefined,
    ),
  );
}
