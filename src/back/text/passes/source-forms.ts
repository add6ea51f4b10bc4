// Leaves only the code that a source language could have said.
import { Ir } from "../../../ir/opcodes.js";
import { hasFeature, type Pass } from "../../../ir/passes.js";
import { Has } from "../../../ir/scan.js";
import { MemoryModel } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { tidyDeclarations } from "./declarations.js";
import { removeFallThrough } from "./fall-through.js";
import { qualifyByAccesses } from "./memory-qualifiers.js";
import { keepPrecise } from "./precise.js";
import { checkForText } from "./refusals.js";
import { formSelects } from "./selects.js";
import { passByValue } from "./values.js";

/** What glslang and DXC call the variables that they make for their own needs. */
const MADE_UP_NAME = /^(?:param|indexable|temp\.var\.\w+|param\.var\..*)$/;

/** What the GLSL front end makes is in the forms of a source already, unless something has rewritten it. */
const mayBeForeign = ({ module, options }: TextContext): boolean =>
  options.from !== "glsl" || module.usesExtensions || module.isOptimized;

/** They come after expressions of specialization constants have become instructions. */
export const sourceFormPasses = (): Pass<TextContext>[] => [
  { run: checkForText },
  {
    run: qualifyByAccesses,
    when: ({ options, module }) =>
      options.from === "spirv" || module.memoryModel === MemoryModel.Vulkan,
  },
  { run: (context) => context.options.extras?.lowerForeignForms(context), when: mayBeForeign },
  { run: passByValue, when: hasFeature(Has.ReferenceParameter) },
  {
    run: ({ module, options }) =>
      tidyDeclarations(module, options.from === "glsl" ? undefined : MADE_UP_NAME),
    when: hasFeature(Has.UninitializedLocal),
  },
  {
    run: keepPrecise,
    when: ({ target, scan }) => !target.hasPrecise && scan.features & Has.Precise,
  },
  {
    run: removeFallThrough,
    when: ({ target, scan }) => !target.hasFallThrough && scan.finds(Ir.Fallthrough),
  },
  {
    run: formSelects,
    when: ({ target, scan }) => !target.hasConditionalOperator && scan.finds(Ir.Yield),
  },
];
