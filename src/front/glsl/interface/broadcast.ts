// Where there are several draw buffers, `gl_FragColor` goes to all of them.
import { decorate } from "../../../ir/annotations.js";
import { wrapEntry } from "../../../ir/emit/control.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";

/** gl_MaxDrawBuffers */
const DRAW_BUFFERS = 8;

export function broadcastColour(module: Module, colour: Instruction): void {
  const [entry] = module.entryPoints;
  const builder = wrapEntry(module, entry);
  const value = builder.load(colour);
  for (let location = 1; location < DRAW_BUFFERS; location++) {
    const copy = module.addGlobal(
      `${colour.name}_${location}`,
      value.type,
      StorageClass.Output,
      colour.position,
    );
    copy.flags = colour.flags;
    decorate(copy, Decoration.Location, location);
    entry.varyings.push(copy);
    builder.store(copy, value);
  }
}
