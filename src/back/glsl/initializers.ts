// Only a private variable can start with a value, and only shared memory with zeros. `main` assigns
// any other initial value.
import type { Instruction } from "../../ir/instruction.js";
import { isBasic } from "../../ir/types.js";
import { zeroWorkgroupMemory } from "../../lower/guarantees/zeroing.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { moveInitializers } from "../text/passes/initializers.js";
import type { GlslContext } from "./context.js";
import { holdsArray } from "./types.js";

const isZero = ({ op, value, operands }: Instruction): boolean =>
  op === Op.ConstantNull ||
  (op === Op.Constant &&
    (operands.length > 0 ? operands.every(isZero) : Object.is(Number(value), 0)));

export function settleInitializers(context: GlslContext): void {
  const { module, extensions } = context;
  const moved: Instruction[] = [];
  let zeroesByCode = false;
  for (const variable of module.globals) {
    if (variable.operands[0]?.op === Op.Undef) variable.operands = [];
    if (variable.operands.length === 0) continue;
    const { storage, element } = variable.type;
    if (storage === StorageClass.Workgroup) {
      if (!isZero(variable.operands[0]))
        context.refuse("shared memory that starts as anything but zeros", variable.position);
      const isDeclared = context.has("zeroed shared memory");
      variable.operands = isDeclared ? [module.null(element)] : [];
      if (isDeclared) extensions.add("EXT_null_initializer");
      else zeroesByCode = true;
      continue;
    }
    if (variable.operands[0].op === Op.ConstantNull && isBasic(element))
      variable.operands = [module.filled(element, 0)];
    const canSpell = context.has("arrays as values") || !holdsArray(element);
    if (storage !== StorageClass.Private || variable.operands[0].op !== Op.Constant || !canSpell)
      moved.push(variable);
  }
  moveInitializers(module, moved);
  if (zeroesByCode) zeroWorkgroupMemory(module);
}
