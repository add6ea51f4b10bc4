// Every WGSL variable starts as zeros.
import { Builder } from "../../ir/builder.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isSpecialization } from "../../ir/traits.js";
import { BOOL, containsType, isBasic, type Type, TypeKind, U32, VOID } from "../../ir/types.js";
import { builtInInput } from "../../ir/varyings.js";
import { reachableFrom, walkModule } from "../../ir/walk.js";
import {
  BuiltIn,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { unsigned } from "./indices.js";

const zeroOf = (module: Module, type: Type): Instruction =>
  isBasic(type) ? module.filled(type, 0) : module.null(type);

export function zeroVariables(module: Module): void {
  const zero = ({ op, type, operands }: Instruction): void => {
    if (op !== Op.Variable || operands.length > 0) return;
    if (type.storage === StorageClass.Function || type.storage === StorageClass.Private) {
      operands.push(zeroOf(module, type.element));
    }
  };
  module.globals.forEach(zero);
  walkModule(module, zero);
}

function product(builder: Builder, factors: readonly Instruction[]): Instruction {
  let fixed = 1;
  for (const factor of factors) if (!isSpecialization(factor.op)) fixed *= numberOf(factor);
  return factors
    .filter(({ op }) => isSpecialization(op))
    .reduce(
      (all, factor) => builder.emit(Op.IMul, U32, [all, unsigned(builder, factor)]),
      builder.module.uint(fixed),
    );
}

const lengthOf = (module: Module, array: Type): Instruction =>
  array.countValue ?? module.uint(array.count);

/** Shares the zeroing among a workgroup's invocations: each takes every nth element of an array. */
class Zeroer {
  constructor(
    private readonly builder: Builder,
    private readonly invocation: Instruction,
    private readonly invocationCount: Instruction,
  ) {}

  /** Zeroes a part of `variable` in every element of the arrays on the way. `path` has types for those. */
  zero(variable: Instruction, type: Type, path: readonly (number | Type)[] = []): void {
    if (type.kind === TypeKind.Array) return this.zero(variable, type.element, [...path, type]);
    if (containsType(type, ({ kind }) => kind === TypeKind.Array)) {
      return type.members.forEach((member, i) => this.zero(variable, member.type, [...path, i]));
    }
    const { builder } = this;
    const { module } = builder;
    const lengths = path
      .filter((step) => typeof step !== "number")
      .map((array) => lengthOf(module, array));
    this.forShare(product(builder, lengths), (flat) => {
      const indices = this.unflatten(flat, lengths);
      const steps = path.map((step) =>
        typeof step === "number" ? module.int(step) : (indices.shift() as Instruction),
      );
      builder.store(
        steps.length > 0 ? builder.access(variable, steps) : variable,
        zeroOf(module, type),
      );
    });
  }

  private unflatten(flat: Instruction, lengths: readonly Instruction[]): Instruction[] {
    const { builder } = this;
    const indices: Instruction[] = [];
    for (let i = lengths.length - 1; i > 0; i--) {
      indices.unshift(builder.emit(Op.UMod, U32, [flat, lengths[i]]));
      flat = builder.emit(Op.UDiv, U32, [flat, lengths[i]]);
    }
    return [flat, ...indices];
  }

  private forShare(count: Instruction, body: (index: Instruction) => void): void {
    const { builder, invocation, invocationCount } = this;
    const isIn = (index: Instruction): Instruction =>
      builder.emit(Op.ULessThan, BOOL, [index, count]);
    const atLeast = invocationCount.op === Op.Constant ? numberOf(invocationCount) : 1;
    if (count.op === Op.Constant && numberOf(count) <= atLeast) {
      return builder.within(builder.if(isIn(invocation)).blocks[0], () => body(invocation));
    }
    const counter = builder.variable("i", U32, invocation);
    const loop = builder.loop();
    builder.within(loop.blocks[0], () => {
      const index = builder.load(counter);
      builder.breakUnless(isIn(index), loop);
      body(index);
    });
    builder.within(loop.blocks[1], () => {
      builder.store(counter, builder.emit(Op.IAdd, U32, [builder.load(counter), invocationCount]));
    });
  }
}

const isShared = ({ type }: Instruction): boolean => type.storage === StorageClass.Workgroup;

export function zeroWorkgroupMemory(module: Module): void {
  if (!module.globals.some(isShared)) return;
  for (const entry of module.entryPoints) {
    const { fn, workgroupSize } = entry;
    const variables = reachableFrom(module, [fn]).globals.filter(isShared);
    if (!workgroupSize || variables.length === 0) continue;
    const builder = new Builder(module);
    builder.position = fn.position;
    const zeroer = new Zeroer(
      builder,
      builder.load(
        builtInInput(module, entry, BuiltIn.LocalInvocationIndex, U32, "local_invocation_index"),
      ),
      product(builder, workgroupSize),
    );
    for (const variable of variables) zeroer.zero(variable, variable.type.element);
    const barrier = [
      Scope.Workgroup,
      Scope.Workgroup,
      MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory,
    ];
    builder.emit(
      Op.ControlBarrier,
      VOID,
      barrier.map((word) => module.uint(word)),
    );
    fn.blocks[0] = builder.block.concat(bodyOf(fn));
  }
}
