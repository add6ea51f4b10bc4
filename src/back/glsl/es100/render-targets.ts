// ESSL 1.00 declares no outputs of a fragment shader. It has `gl_FragColor` and `gl_FragData`, each of
// four floats.

import { decorationValue } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { wrapEntry } from "../../../ir/emit/control.js";
import { gather, lanesOf } from "../../../ir/emit/lanes.js";
import { Instruction } from "../../../ir/instruction.js";
import { F32, vectorOf, withoutArrays } from "../../../ir/types.js";
import { builtInIn, locationOf } from "../../../ir/varyings.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { makePrivate } from "../../text/passes/varying-parts.js";
import { GlslContext } from "../context.js";

export function nameRenderTargets(context: GlslContext): void {
  const { module, entry, fixedNames, changes } = context;
  for (const { type, position } of entry.varyings.filter((each) => builtInIn(each) === undefined))
    if (withoutArrays(type.element).scalar !== F32)
      context.refuse("inputs or outputs of integers", position);
  const isTarget = (each: Instruction): boolean =>
    each.type.storage === StorageClass.Output && builtInIn(each) === undefined;
  const targets = entry.stage === "fragment" ? entry.varyings.filter(isTarget) : [];
  const last = targets.find((each) => locationOf(each));
  if (last) context.need("several render targets", last.position);

  const colour = vectorOf(F32, 4);
  const after = new Builder(module);
  after.position = entry.fn.position;
  for (const target of targets) {
    if (decorationValue(target, Decoration.Index))
      context.need("dual-source blending", target.position);
    let output = target;
    if (target.type.element !== colour) {
      output = module.addGlobal("", colour, StorageClass.Output, target.position);
      output.annotations = target.annotations;
      entry.varyings = entry.varyings.map((each) => (each === target ? output : each));
      makePrivate(module, new Set([target]));
      // A colour without alpha is opaque.
      const lanes = lanesOf(module.constant(colour, [0, 0, 0, 1]));
      lanes.splice(0, target.type.element.count, ...lanesOf(after.load(target)));
      after.store(output, gather(after, lanes));
    }
    changes.sourceNames.set(output, changes.sourceNames.get(target) ?? target.name);
    output.name = last ? `gl_FragData[${locationOf(output) ?? 0}]` : "gl_FragColor";
    fixedNames.set(output, output.name);
  }
  if (after.block.length > 0) wrapEntry(module, entry).block.push(...after.block);
}
