// Functions that other modules call or define.
import { appended } from "../base/lists.js";
import { Decoration, LinkageType, Op } from "../spirv/grammar/enums.generated.js";
import { type Annotated, findAnnotation, hasDecoration } from "./annotations.js";
import type { Instruction } from "./instruction.js";
import type { Module } from "./module.js";
import { VOID } from "./types.js";

export const isLinked = (target: Annotated): boolean =>
  hasDecoration(target, Decoration.LinkageAttributes);

/** Its body is only `Unreachable`, and is never written. */
export const isImported = (fn: Instruction): boolean =>
  findAnnotation(fn, Decoration.LinkageAttributes)?.operands[1] === LinkageType.Import;

export function addLinkage(fn: Instruction, type: LinkageType): void {
  const annotation = { decoration: Decoration.LinkageAttributes, operands: [fn.name, type] };
  fn.annotations = appended(fn.annotations, annotation);
}

export function leaveWithoutBody(module: Module, fn: Instruction): void {
  fn.blocks = [[module.create(Op.Unreachable, VOID, [], fn.position)]];
}
