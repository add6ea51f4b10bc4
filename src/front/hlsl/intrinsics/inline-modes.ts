// The execution modes of inline SPIR-V.
import type { Instruction } from "../../../ir/instruction.js";
import { literalWords, SIZE_MODES } from "../../shared/inline-spirv.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import { isConstantOrSpecialized } from "../../shared/tree.js";
import type { Typed } from "../state/typed.js";
import type { Call, Row } from "./call.js";

/** `vk::ext_execution_mode(mode, literals...)`, and the same with ids. */
function executionMode(call: Call): Typed {
  const { c, name, args } = call;
  const [first, ...nodes] = args.map((_, i) =>
    args[i].literal === undefined ? args[i].node : call.converted(i, c.types.uint),
  );
  if (first?.value === undefined || !nodes.every(isConstantOrSpecialized))
    c.fail("not-constant", `the arguments of '${name}' must be constants`);
  const mode = Number(first.value);
  const constants = (): Instruction[] =>
    nodes.map((node) => lowerConstant(c.module, c.tree.folded(node)));
  if (SIZE_MODES.includes(mode)) {
    call.expectCount(4);
    if (c.isReachable) c.stage.workgroupSize = constants();
  } else {
    c.stage.addOwnMode(
      mode,
      name.endsWith("_id") ? constants() : nodes.flatMap((node) => literalWords(c.tree, node)),
    );
  }
  return c.effect();
}

export const inlineRows = (): Row[] => [
  ["vk::ext_execution_mode vk::ext_execution_mode_id", executionMode],
];
