// The uniform buffers that a translation adds, for what only the application knows. Their bindings
// lie just below the one that push constants get.
import { NOWHERE } from "../../base/sources.js";
import type { Builder } from "../../ir/builder.js";
import type { Instruction } from "../../ir/instruction.js";
import { Layout, STD140 } from "../../ir/layout.js";
import { bind } from "../../ir/resources.js";
import { F32, I32, Member, structOf, type Type, U32, vectorOf } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";

export interface HostBlock {
  readonly name: string;
  readonly binding: number;
  readonly members: () => Record<string, Type>;
}

export const CANVAS: HostBlock = { name: "Canvas", binding: 254, members: () => ({ height: F32 }) };

export const DRAW: HostBlock = {
  name: "Draw",
  binding: 253,
  members: () => ({ drawId: I32, baseVertex: I32, baseInstance: I32, viewport: vectorOf(F32, 2) }),
};

export const DISPATCH: HostBlock = {
  name: "Dispatch",
  binding: 252,
  members: () => ({ workgroupCount: vectorOf(U32, 3) }),
};

/** The block is declared when it is first read. */
export function readHostValue(
  builder: Builder,
  { name, binding, members }: HostBlock,
  member: string,
): Instruction {
  const { module } = builder;
  let block = module.globals.find(
    ({ type, position }) => type.element.name === name && position === NOWHERE,
  );
  if (!block) {
    const fields = Object.entries(members()).map((each) => new Member(...each, NOWHERE));
    const { type } = new Layout(module, STD140).place(
      Object.assign(structOf(name, fields), { isBlock: true }),
    );
    block = module.addGlobal(name.toLowerCase(), type, StorageClass.Uniform, NOWHERE);
    bind(block, 0, binding);
  }
  return builder.load(builder.access(block, [module.int(Object.keys(members()).indexOf(member))]));
}
