// Negates the Y of the position at the moment that a vertex is finished, so that the shader itself
// still reads back what it wrote.
import { type Annotated, decorationValue } from "../ir/annotations.js";
import { Builder } from "../ir/builder.js";
import { bodyOf, type Instruction } from "../ir/instruction.js";
import type { EntryPoint, Module } from "../ir/module.js";
import { reachableFrom, rewrite } from "../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";

const isPosition = (target: Annotated): boolean =>
  decorationValue(target, Decoration.BuiltIn) === BuiltIn.Position;

/** The output variable that holds the position, and the indices that lead to its Y. */
function findY(entry: EntryPoint): { variable: Instruction; path: number[] } | undefined {
  for (const variable of entry.varyings) {
    if (variable.type.storage !== StorageClass.Output) continue;
    if (isPosition(variable)) return { variable, path: [1] };
    const member = variable.type.element.members.findIndex(isPosition);
    if (member >= 0) return { variable, path: [member, 1] };
  }
  return undefined;
}

export function invertY(module: Module): void {
  // Entry points may share functions, and two negations would cancel.
  const done = new Set<Instruction>();
  for (const entry of module.entryPoints) {
    const y = findY(entry);
    if (!y) continue;
    const negate = (builder: Builder): void => {
      const indices = y.path.map((index) => module.int(index));
      const pointer = builder.access(y.variable, indices);
      const value = builder.load(pointer);
      builder.store(pointer, builder.emit(Op.FNegate, value.type, [value]));
    };
    const negateBefore = (fn: Instruction, ops: readonly Op[]): void => {
      if (done.has(fn)) return;
      done.add(fn);
      rewrite(module, fn, ({ op }, builder) => {
        if (ops.includes(op as Op)) negate(builder);
        return undefined;
      });
    };

    if (entry.stage === "geometry") {
      for (const fn of reachableFrom(module, [entry.fn]).functions) {
        negateBefore(fn, [Op.EmitVertex, Op.EmitStreamVertex]);
      }
    } else if (entry.stage === "vertex" || entry.stage === "tess-evaluation") {
      const end = new Builder(module, bodyOf(entry.fn));
      end.position = entry.fn.position;
      if (!end.isClosed()) end.emit(Op.Return, entry.fn.type, []);
      negateBefore(entry.fn, [Op.Return]);
    }
  }
}
