// In ESSL 1.00 an array is no value: it cannot be constructed, assigned or returned. So each such
// value gets a variable, which is filled element by element.

import { Builder } from "../../../ir/builder.js";
import { copyAs } from "../../../ir/emit/composites.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { extractPath } from "../../../ir/emit/paths.js";
import { type Block, bodyOf, Instruction, numberOf } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { isFloating } from "../../../ir/traits.js";
import { childCount, childType, Type, TypeKind } from "../../../ir/types.js";
import { rewrite } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { GlslContext } from "../context.js";
import { holdsArray } from "../types.js";

/** Each becomes a statement. */
const MAX_ELEMENTS = 4096;

const isBlank = ({ op }: Instruction): boolean => op === Op.ConstantNull || op === Op.Undef;

class ArrayCopier {
  /** Where each value that holds an array is kept. */
  private readonly homes = new Map<Instruction, Instruction>();
  /** The code that fills the constant tables. */
  readonly prologue: Builder;

  constructor(private readonly context: GlslContext) {
    this.prologue = new Builder(context.module);
    this.prologue.position = context.entry.fn.position;
  }

  lower(instruction: Instruction, builder: Builder): Instruction | null | undefined {
    const { op, type, operands, name, position } = instruction;
    const [first, second] = operands;
    if (op === Op.Store && holdsArray(second.type)) {
      this.copy(builder, first, second);
      return null;
    }
    if (op === Op.Variable && first && holdsArray(first.type)) {
      instruction.operands = [];
      builder.block.push(instruction);
      this.copy(builder, instruction, first);
      return null;
    }
    const isSelection =
      (op === Op.CompositeExtract || op === Ir.ExtractDynamic) && holdsArray(first.type);
    if (!holdsArray(type)) {
      if (isSelection) return builder.load(this.select(builder, instruction));
      // An argument is the one place where an array may stand whole.
      instruction.operands = operands.map((each) =>
        each.op !== Op.Function && holdsArray(each.type) ? builder.load(this.homeOf(each)) : each,
      );
      return undefined;
    }
    if (op === Op.FunctionCall || op === Op.Select || op === Ir.If)
      this.context.refuse("way to return or choose an array", position);
    if (isSelection || op === Op.CopyObject || op === Op.CopyLogical) {
      this.homes.set(
        instruction,
        isSelection ? this.select(builder, instruction) : this.homeOf(first),
      );
    } else if (op === Op.Load && first.type.storage === StorageClass.UniformConstant) {
      this.homes.set(instruction, first);
    } else {
      const home = builder.variable(name || "copy", type);
      if (op === Op.Load) this.copyMemory(builder, home, first);
      else
        operands.forEach((part, i) =>
          this.copy(builder, builder.access(home, [builder.module.int(i)]), part),
        );
      this.homes.set(instruction, home);
    }
    return null;
  }

  /** A parameter is a variable of its own. */
  receive(fn: Instruction): Block {
    const builder = new Builder(this.context.module);
    builder.position = fn.position;
    for (const parameter of fn.operands.filter(({ type }) => holdsArray(type))) {
      const home = builder.variable(parameter.name, parameter.type);
      this.eachLeaf(builder, parameter.type, [], (path) =>
        builder.store(builder.access(home, path), extractPath(builder, parameter, path)),
      );
      this.homes.set(parameter, home);
    }
    return builder.block;
  }

  private select(builder: Builder, { operands: [whole, ...indices] }: Instruction): Instruction {
    const path = indices.map((index) =>
      index.op === Ir.Literal ? builder.module.int(numberOf(index)) : index,
    );
    return builder.access(this.homeOf(whole), path);
  }

  /** What has none yet is a constant. */
  private homeOf(value: Instruction): Instruction {
    let home = this.homes.get(value);
    if (home) return home;
    home = this.context.module.addGlobal(
      value.name || "table",
      value.type,
      StorageClass.Private,
      value.position,
    );
    this.copy(this.prologue, home, value);
    this.homes.set(value, home);
    return home;
  }

  private copy(builder: Builder, target: Instruction, value: Instruction): void {
    if (!holdsArray(value.type))
      return void builder.store(target, copyAs(builder, value, target.type.element));
    if (!isFloating(value.op)) return this.copyMemory(builder, target, this.homeOf(value));
    if (value.op === Op.Undef) return;
    this.eachLeaf(builder, value.type, [], (path) => {
      const part = builder.access(target, path);
      builder.store(
        part,
        isBlank(value)
          ? builder.module.null(part.type.element)
          : copyAs(builder, extractPath(builder, value, path), part.type.element),
      );
    });
  }

  private copyMemory(builder: Builder, target: Instruction, source: Instruction): void {
    this.eachLeaf(builder, target.type.element, [], (path) => {
      const part = builder.access(target, path);
      builder.store(
        part,
        copyAs(builder, builder.load(builder.access(source, path)), part.type.element),
      );
    });
  }

  private eachLeaf(
    builder: Builder,
    type: Type,
    path: Instruction[],
    visit: (path: Instruction[]) => void,
  ): void {
    if (!holdsArray(type)) return visit(path);
    if (path.length === 0 && leafCount(type) > MAX_ELEMENTS)
      this.context.refuse(
        `way to copy or to zero more than ${MAX_ELEMENTS} elements`,
        builder.position,
      );
    for (let i = 0; i < childCount(type); i++)
      this.eachLeaf(builder, childType(type, i), [...path, builder.module.int(i)], visit);
  }
}

function leafCount(type: Type): number {
  if (type.kind === TypeKind.Array) return type.count * leafCount(type.element);
  return holdsArray(type)
    ? type.members.reduce((sum, member) => sum + leafCount(member.type), 0)
    : 1;
}

export function copyArraysByElements(context: GlslContext): void {
  const { module, entry } = context;
  const copier = new ArrayCopier(context);
  for (const fn of module.functions) {
    if (holdsArray(fn.type)) context.refuse("way to return or choose an array", fn.position);
    const received = copier.receive(fn);
    rewrite(
      module,
      fn,
      keepingNames((instruction, builder) => copier.lower(instruction, builder)),
    );
    fn.blocks[0] = [...received, ...bodyOf(fn)];
  }
  entry.fn.blocks[0] = [...copier.prologue.block, ...bodyOf(entry.fn)];
}
