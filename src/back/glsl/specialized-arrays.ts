// GLSL cannot assign or initialize anything that holds an array whose size is a specialization
// constant. So each such value gets a variable, which is filled element by element.
import type { Builder } from "../../ir/builder.js";
import { forEachPart } from "../../ir/emit/composites.js";
import { extractPath } from "../../ir/emit/paths.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { containsType, type Type } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { Op } from "../../spirv/grammar/enums.generated.js";
import type { GlslContext } from "./context.js";

const isSpecialized = (type: Type): boolean =>
  containsType(type, ({ countValue }) => countValue?.op === Op.SpecConstant);

/** `source` runs at each element, so that it prints there and needs no declaration. */
function copy(builder: Builder, target: Instruction, source: () => Instruction): void {
  const type = target.type.element;
  if (!isSpecialized(type)) return void builder.store(target, source());
  forEachPart(builder, type, (index) =>
    copy(builder, builder.access(target, [index]), () => extractPath(builder, source(), [index])),
  );
}

export function copySpecializedArrays(context: GlslContext): void {
  const { module } = context;
  const homes = new Map<Instruction, Instruction>();
  rewriteModule(module, (instruction, builder) => {
    const { op, type, operands, name, position } = instruction;
    const read = (value: Instruction): Instruction => {
      const home = homes.get(value);
      return home ? builder.load(home) : value;
    };
    const value = op === Op.Store ? operands[1] : op === Op.Variable ? operands[0] : undefined;
    if (value && isSpecialized(value.type)) {
      if (op === Op.Variable) {
        instruction.operands = [];
        builder.block.push(instruction);
      }
      copy(builder, op === Op.Store ? operands[0] : instruction, () => read(value));
      return null;
    }
    if (!isSpecialized(type)) {
      instruction.operands = operands.map(read);
      return undefined;
    }
    if (op === Op.FunctionCall || op === Op.Select || op === Ir.If) {
      const what = "way to return or choose an array whose size is a specialization constant";
      context.refuse(what, position, "freeze it with the option specializations");
    }
    const home = builder.variable(name, type);
    homes.set(instruction, home);
    if (op !== Op.CompositeConstruct)
      copy(builder, home, () => builder.emit(op, type, operands.map(read)));
    else
      operands.forEach((part, i) =>
        copy(builder, builder.access(home, [module.int(i)]), () => read(part)),
      );
    return null;
  });
}
