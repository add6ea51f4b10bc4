// Gives each element of an array of textures, samplers or buffers a variable of its own. An index
// that is not constant becomes a call of a function, which has a switch around the instruction that
// uses the element. The instructions that differ only in their values share that function.
import { unsupported } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { accessPath } from "../../../ir/emit/paths.js";
import { bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import {
  fixedIndex,
  indicesOf,
  isAccessChain,
  isLocalPointer,
  rootOf,
} from "../../../ir/pointers.js";
import { isResource } from "../../../ir/resources.js";
import { has, isFloating, OpTrait } from "../../../ir/traits.js";
import { isHandle, pointerTo, type Type, TypeKind, VOID } from "../../../ir/types.js";
import { rewrite } from "../../../ir/walk.js";
import type { Changes } from "../../../reflect/changes.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import type { StructTable } from "../struct-table.js";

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

/** Whether a constant operand could as well be any value: a coordinate, a level, or what is stored. */
const mayVary = ({ op, operands }: Instruction, index: number): boolean =>
  operands[index].type.scalar.kind === TypeKind.Float ||
  (index === 1 && (has(op, OpTrait.Image) || op === Op.Store));

class ArraySplitter {
  readonly arrays = new Map<Instruction, Elements>();
  /** The value that each index has in the case that is being written. */
  private readonly assumed = new Map<Instruction, number>();
  private readonly choosers = new Map<string, Instruction>();

  constructor(
    private readonly module: Module,
    private readonly changes: Changes,
    private readonly structs: StructTable,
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

  replace(user: Instruction, builder: Builder): Instruction {
    if (!this.openIndex(user)) return this.rebuild(user, builder);
    const { module } = this;
    const args: Instruction[] = [];
    const parameters: Instruction[] = [];
    let key = "";
    /** The same instruction, with parameters for the values that it and its references are given. */
    const abstracted = (value: Instruction): Instruction => {
      key += `${value.op} ${this.structs.spelling(value.type)} (`;
      const operands = value.operands.map((operand, i) => {
        if (
          isReference(operand) &&
          operand.op !== Op.Variable &&
          operand.op !== Op.FunctionParameter
        )
          return abstracted(operand);
        const isFixed =
          operand.op === Op.Function ||
          (operand.op === Op.Variable && !isLocalPointer(operand)) ||
          (isFloating(operand.op) && !mayVary(value, i));
        // One index may choose both a texture and its sampler.
        const known = args.indexOf(operand);
        key += isFixed ? `%${operand.index} ` : `${known} ${this.structs.spelling(operand.type)} `;
        if (isFixed) return operand;
        if (known >= 0) return parameters[known];
        const parameter = module.create(Op.FunctionParameter, operand.type, [], operand.position);
        parameter.name = isAccessChain(value) ? "index" : operand.name;
        args.push(operand);
        parameters.push(parameter);
        return parameter;
      });
      key += ")";
      return module.create(value.op, value.type, operands, value.position);
    };
    const pattern = abstracted(user);
    let chooser = this.choosers.get(key);
    if (
      !chooser ||
      chooser.type !== user.type ||
      chooser.operands.some(({ type }, i) => type !== args[i].type)
    ) {
      chooser = module.addFunction("use_element", user.type, parameters, user.position);
      const inner = new Builder(module, bodyOf(chooser));
      inner.position = user.position;
      this.emitCases(pattern, inner);
      this.choosers.set(key, chooser);
    }
    return builder.emit(Op.FunctionCall, user.type, [chooser, ...args]);
  }

  private emitCases(user: Instruction, builder: Builder): void {
    const open = this.openIndex(user);
    if (!open) {
      const value = this.rebuild(user, builder);
      if (user.type !== VOID) builder.emit(Op.ReturnValue, VOID, [value]);
      return;
    }
    const { index, count } = open;
    const construct = builder.switch(index);
    for (let i = 0; i < count; i++) {
      const isLast = i === count - 1;
      const clause = builder.case(construct, isLast ? [] : [this.module.constant(index.type, i)]);
      if (isLast) clause.flags |= Flag.DefaultCase;
      this.assumed.set(index, i);
      builder.within(clause.blocks[0], () => this.emitCases(user, builder));
    }
    this.assumed.delete(index);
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
    const operands = mapped(value.operands, (operand) =>
      this.dependsOnArray(operand) ? this.rebuild(operand, builder) : operand,
    );
    return builder.emit(value.op, value.type, operands);
  }
}

export function splitResourceArrays(
  { module, changes, structs, scan }: TextContext,
  isSplit = isResourceArray,
): void {
  const splitter = new ArraySplitter(module, changes, structs);
  const globals: Instruction[] = [];
  for (const variable of module.globals) {
    const count = elementCount(variable.type.element);
    if (!isSplit(variable)) {
      globals.push(variable);
    } else if (count > 0 && count <= MAX_ELEMENTS) {
      splitter.arrays.set(variable, splitter.declare(variable, variable.type.element, [], globals));
    } else if (scan.usedGlobals.includes(variable)) {
      const message = `each element of '${variable.name}' needs a binding of its own, so it must have a size of at most ${MAX_ELEMENTS}`;
      unsupported(message, variable.position);
    }
  }
  module.globals = globals;
  const rewriter = keepingNames((instruction, builder) => {
    if (!instruction.operands.some((operand) => splitter.dependsOnArray(operand))) return undefined;
    return isReference(instruction) ? null : splitter.replace(instruction, builder);
  });
  for (const fn of [...module.functions]) rewrite(module, fn, rewriter);
}
