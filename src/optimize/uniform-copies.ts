// A local that is only a copy of part of a uniform buffer, kept so that it can be indexed, is read
// from the buffer instead. Passing an array by value makes such copies, and a GPU pays dearly for them.
import { type Block, bodyOf, Flag, type Instruction, numberOf } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { indicesOf, isAccessChain, isLocalPointer, rootOf } from "../ir/pointers.js";
import { Effect } from "../ir/traits.js";
import { childType, isScalarOrVector, TypeKind } from "../ir/types.js";
import { rewrite } from "../ir/walk.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { effectsOf, findLocals, isStore } from "./shared/memory.js";

/** Where in a uniform buffer a value came from. */
interface Origin {
  readonly pointer: Instruction;
  readonly path: readonly number[];
}

function originOf(value: Instruction): Origin | undefined {
  let path: number[] = [];
  for (; value.op !== Op.Load; value = value.operands[0]) {
    if (value.op === Op.CompositeExtract) path = value.operands.slice(1).map(numberOf).concat(path);
    else if (value.op !== Op.CopyLogical) return undefined;
  }
  const [pointer] = value.operands;
  const { storage, element } = pointer.type;
  if (storage !== StorageClass.Uniform || effectsOf(value) !== Effect.Reads) return undefined;
  // An array of buffers needs more of the device if it is indexed.
  return element.kind === TypeKind.Array && !element.stride ? undefined : { pointer, path };
}

function givesSameType({ pointer, path }: Origin, load: Instruction): boolean {
  const indices = [...path, ...indicesOf(load.operands[0]).map(numberOf)];
  return indices.reduce(childType, pointer.type.element) === load.type;
}

class CopyFinder {
  readonly origins = new Map<Instruction, Origin>();
  readonly refused = new Set<Instruction>();
  /** The copies that have been made in the enclosing blocks, whose origins are so in scope. */
  private readonly made = new Set<Instruction>();

  block(block: Block): void {
    const madeHere: Instruction[] = [];
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      for (const nested of blocks) this.block(nested);
      const pointer = op === Op.Variable ? instruction : operands.at(0);
      if (operands.length === 0 || !pointer || !isLocalPointer(pointer)) continue;
      const variable = rootOf(pointer);
      if (isScalarOrVector(variable.type.element) || isAccessChain(instruction)) continue;

      if (op === Op.Variable || isStore(op)) {
        const isFirst = pointer === variable && !this.origins.has(variable);
        const origin = isFirst && originOf(operands[op === Op.Variable ? 0 : 1]);
        if (origin) this.origins.set(variable, origin);
        else this.refused.add(variable);
        this.made.add(variable);
        madeHere.push(variable);
      } else {
        const origin = op === Op.Load && this.made.has(variable) && this.origins.get(variable);
        if (!origin || !givesSameType(origin, instruction)) this.refused.add(variable);
      }
    }
    for (const variable of madeHere) this.made.delete(variable);
  }
}

export function readThroughUniformCopies(module: Module): boolean {
  let isChanged = false;
  for (const fn of module.functions) {
    const finder = new CopyFinder();
    finder.block(bodyOf(fn));
    const { origins, refused } = finder;
    for (const variable of refused) origins.delete(variable);
    if (origins.size === 0) continue;
    const locals = findLocals(fn);
    rewrite(module, fn, ({ op, operands }, builder) => {
      if (op !== Op.Load) return undefined;
      const variable = rootOf(operands[0]);
      const origin = locals.has(variable) && origins.get(variable);
      if (!origin) return undefined;
      const indices = [...origin.path.map((index) => module.int(index)), ...indicesOf(operands[0])];
      operands[0] = builder.access(origin.pointer, indices);
      operands[0].flags = origin.pointer.flags & Flag.NonUniform;
      isChanged = true;
      return undefined;
    });
  }
  return isChanged;
}
