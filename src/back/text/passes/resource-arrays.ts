// Gives each element of an array of textures, samplers or buffers a variable of its own. An index
// that is not constant becomes a switch around the instruction that uses the element.
import { unsupported } from "../../../base/diagnostics.js";
import type { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { accessPath } from "../../../ir/emit/paths.js";
import { Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { fixedIndex, indicesOf, rootOf } from "../../../ir/pointers.js";
import { isResource } from "../../../ir/resources.js";
import { isHandle, pointerTo, type Type, TypeKind, VOID } from "../../../ir/types.js";
import { rewriteModule } from "../../../ir/walk.js";
import type { Changes } from "../../../reflect/changes.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** No device binds more to one stage. */
const MAX_ELEMENTS = 256;

export const isResourceArray = (variable: Instruction): boolean =>
  variable.type.element.kind === TypeKind.Array && isResource(variable);

const elementCount = (type: Type): number =>
  type.kind === TypeKind.Array ? type.count * elementCount(type.element) : 1;

/** A variable, or what stands for each element of an array. */
type Elements = Instruction | Elements[];

/** A pointer or a handle, which is made again where it is used. */
const isReference = ({ type }: Instruction): boolean =>
  type.kind === TypeKind.Pointer || isHandle(type);

class ArraySplitter {
  readonly arrays = new Map<Instruction, Elements>();
  /** The value that each index has in the case that is being written. */
  private readonly assumed = new Map<Instruction, number>();

  constructor(
    private readonly module: Module,
    private readonly changes: Changes,
  ) {}

  declare(source: Instruction, type: Type, element: number[], globals: Instruction[]): Elements {
    if (type.kind === TypeKind.Array) {
      return Array.from({ length: type.count }, (_, i) =>
        this.declare(source, type.element, [...element, i], globals),
      );
    }
    const pointer = pointerTo(type, source.type.storage);
    const variable = this.module.create(Op.Variable, pointer, [], source.position);
    variable.name = source.name && [source.name, ...element].join("_");
    variable.annotations = source.annotations;
    this.changes.origins.set(variable, { source, element });
    globals.push(variable);
    return variable;
  }

  dependsOnArray(value: Instruction): boolean {
    if (!isReference(value)) return false;
    return this.arrays.has(value) || value.operands.some((each) => this.dependsOnArray(each));
  }

  emit(user: Instruction, builder: Builder): Instruction {
    const open = this.openIndex(user);
    if (!open) return this.rebuild(user, builder);
    const { index, count } = open;
    const result = user.type === VOID ? undefined : builder.variable("chosen", user.type);
    const construct = builder.switch(index);
    for (let i = 0; i < count; i++) {
      const isLast = i === count - 1;
      const clause = builder.case(construct, isLast ? [] : [this.module.constant(index.type, i)]);
      if (isLast) clause.flags |= Flag.DefaultCase;
      this.assumed.set(index, i);
      builder.within(clause.blocks[0], () => {
        const value = this.emit(user, builder);
        if (result) builder.store(result, value);
      });
    }
    this.assumed.delete(index);
    return result ? builder.load(result) : construct;
  }

  /** Follows a pointer's indices for as long as they are known and select among resources. */
  private follow(pointer: Instruction): { reached: Elements; rest: Instruction[] } | undefined {
    let reached = this.arrays.get(rootOf(pointer));
    if (!reached) return undefined;
    const rest = indicesOf(pointer);
    while (Array.isArray(reached)) {
      if (rest.length === 0)
        unsupported("an array of resources cannot be copied", pointer.position);
      const index: number | undefined =
        this.assumed.get(rest[0]) ?? fixedIndex(rest[0], reached.length);
      if (index === undefined) break;
      reached = reached[Math.min(index, reached.length - 1)];
      rest.shift();
    }
    return { reached, rest };
  }

  private openIndex(user: Instruction): { index: Instruction; count: number } | undefined {
    for (const operand of user.operands.filter(isReference)) {
      const path = this.follow(operand);
      if (path && Array.isArray(path.reached))
        return { index: path.rest[0], count: path.reached.length };
      const inner = path ? undefined : this.openIndex(operand);
      if (inner) return inner;
    }
    return undefined;
  }

  private rebuild(value: Instruction, builder: Builder): Instruction {
    const path = this.follow(value);
    if (path) return accessPath(builder, path.reached as Instruction, path.rest);
    const operands = value.operands.map((operand) =>
      this.dependsOnArray(operand) ? this.rebuild(operand, builder) : operand,
    );
    return builder.emit(value.op, value.type, operands);
  }
}

export function splitResourceArrays({ module, changes, scan }: TextContext): void {
  const splitter = new ArraySplitter(module, changes);
  const globals: Instruction[] = [];
  for (const variable of module.globals) {
    const count = elementCount(variable.type.element);
    if (!isResourceArray(variable)) {
      globals.push(variable);
    } else if (count > 0 && count <= MAX_ELEMENTS) {
      splitter.arrays.set(variable, splitter.declare(variable, variable.type.element, [], globals));
    } else if (scan.usedGlobals.includes(variable)) {
      const message = `each element of '${variable.name}' needs a binding of its own, so it must have a size of at most ${MAX_ELEMENTS}`;
      unsupported(message, variable.position);
    }
  }
  module.globals = globals;
  rewriteModule(
    module,
    keepingNames((instruction, builder) => {
      if (!instruction.operands.some((operand) => splitter.dependsOnArray(operand)))
        return undefined;
      return isReference(instruction) ? null : splitter.emit(instruction, builder);
    }),
  );
}
