// Rewrites what the IR allows and SPIR-V, or this version of it, does not.
import { fail } from "../../base/diagnostics.js";
import { decorate, decorationValue } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { imageMaskIndex } from "../../ir/images.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, isFloating } from "../../ir/opcodes.js";
import { isRayStage } from "../../ir/stages.js";
import {
  childCount,
  childType,
  isComposite,
  isScalarOrVector,
  type Type,
  TypeKind,
  VOID,
} from "../../ir/types.js";
import { rewrite, rootOf, walkModule } from "../../ir/walk.js";
import { stripLayoutsFromLocals } from "../../lower/plain-locals.js";
import { makeExitsSingleLevel } from "../../lower/single-level-exits.js";
import {
  BuiltIn,
  Decoration,
  ImageOperands,
  MemoryAccess,
  MemoryModel,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { SpirvVersion } from "../../spirv/version.js";

/** The most instructions that copying or selecting one composite part by part may take. */
const MAX_EXPANDED_PARTS = 1 << 18;

/** Builds a composite part by part. */
function byParts(builder: Builder, type: Type, part: (index: number) => Instruction): Instruction {
  if (type.countValue) {
    const message = "copying an array whose size is a specialization constant needs SPIR-V 1.4";
    fail("needs-newer-target", message, builder.position);
  }
  const start = builder.block.length;
  const parts: Instruction[] = [];
  for (let i = 0; i < childCount(type); i++) {
    parts.push(part(i));
    if (builder.block.length - start > MAX_EXPANDED_PARTS) {
      fail("limit-exceeded", "this value is too large to copy before SPIR-V 1.4", builder.position);
    }
  }
  return builder.construct(type, parts);
}

function copyLogical(builder: Builder, value: Instruction, type: Type): Instruction {
  if (value.type === type) return value;
  return byParts(builder, type, (i) =>
    copyLogical(builder, builder.extract(value, i), childType(type, i)),
  );
}

function select(
  builder: Builder,
  condition: Instruction,
  a: Instruction,
  b: Instruction,
): Instruction {
  const { type } = a;
  if (isScalarOrVector(type) || !isComposite(type)) {
    return builder.emit(Op.Select, type, [builder.splat(condition, type.count), a, b]);
  }
  return byParts(builder, type, (i) =>
    select(builder, condition, builder.extract(a, i), builder.extract(b, i)),
  );
}

function storeSwizzle(builder: Builder, [pointer, value, ...components]: Instruction[]): null {
  const { module } = builder;
  const { storage, element: vector } = pointer.type;
  const lanes = components.map(numberOf);
  if (storage !== StorageClass.Function && storage !== StorageClass.Private) {
    // Another invocation may own the other components.
    lanes.forEach((lane, i) => {
      builder.store(builder.access(pointer, [module.int(lane)]), builder.extract(value, i));
    });
    return null;
  }
  const operands = [builder.load(pointer), value];
  for (let lane = 0; lane < vector.count; lane++) {
    const source = lanes.indexOf(lane);
    operands.push(module.literal(source < 0 ? lane : vector.count + source));
  }
  builder.store(pointer, builder.emit(Op.VectorShuffle, vector, operands));
  return null;
}

function byColumns(builder: Builder, op: Op, { type, operands, flags }: Instruction): Instruction {
  return byParts(builder, type, (i) => {
    const columns = operands.map((matrix) => builder.extract(matrix, i));
    const column = builder.emit(op, type.element, columns);
    column.flags = flags;
    return column;
  });
}

/** An index that has become a negative constant is invalid, even in code that never runs. */
function withoutNegativeIndices(module: Module, operands: Instruction[]): undefined {
  for (let i = 1; i < operands.length; i++) {
    if (operands[i].op === Op.Constant && (operands[i].value as number) < 0)
      operands[i] = module.int(0);
  }
}

/** Returns the function's arrays and structs in memory, which saves a walk to find them. */
function expandFunction(module: Module, fn: Instruction, version: SpirvVersion): Instruction[] {
  const aggregates: Instruction[] = [];
  // Constants and parameters are put in memory once, on entry.
  const entry = new Builder(module);
  let spilled: Map<Instruction, Instruction> | undefined;

  function extractDynamic(builder: Builder, [composite, index]: Instruction[]): Instruction {
    let variable = spilled?.get(composite);
    if (!variable) {
      const isFixed = isFloating(composite.op) || composite.op === Op.FunctionParameter;
      variable = (isFixed ? entry : builder).variable(composite.name, composite.type, composite);
      aggregates.push(variable);
      if (isFixed) (spilled ??= new Map()).set(composite, variable);
    }
    return builder.load(builder.access(variable, [index]));
  }

  rewrite(module, fn, (instruction, builder) => {
    const { op, type, operands } = instruction;
    switch (op) {
      case Op.Variable:
        if (!isScalarOrVector(type.element)) aggregates.push(instruction);
        return undefined;
      case Op.AccessChain:
        return withoutNegativeIndices(module, operands);
      case Ir.StoreSwizzle:
        return storeSwizzle(builder, operands);
      case Ir.ExtractDynamic:
        return extractDynamic(builder, operands);
      case Ir.MatrixAdd:
        return byColumns(builder, Op.FAdd, instruction);
      case Ir.MatrixSubtract:
        return byColumns(builder, Op.FSub, instruction);
      case Op.CopyLogical:
        return version < SpirvVersion.V1_4 ? copyLogical(builder, operands[0], type) : undefined;
      case Op.Select: {
        const isByScalar = isComposite(type) && operands[0].type.kind === TypeKind.Bool;
        if (!isByScalar || version >= SpirvVersion.V1_4) return undefined;
        return select(builder, operands[0], operands[1], operands[2]);
      }
      case Op.ImageRead:
      case Op.ImageWrite: {
        const at = imageMaskIndex(op);
        // Only a hint, so it is not worth a newer version.
        if (version < SpirvVersion.V1_6 && operands[at])
          operands[at] = module.literal(numberOf(operands[at]) & ~ImageOperands.Nontemporal);
        return undefined;
      }
      case Op.Kill:
        return version < SpirvVersion.V1_6
          ? undefined
          : builder.emit(Op.TerminateInvocation, VOID, []);
      default:
        return undefined;
    }
  });
  if (entry.block.length > 0) fn.blocks[0] = entry.block.concat(bodyOf(fn));
  return aggregates;
}

/** Whether Vulkan says that the built-in can change while an invocation runs. */
function isVolatile(module: Module, builtIn: BuiltIn | undefined, version: SpirvVersion): boolean {
  if (builtIn === undefined) return false;
  if (builtIn === BuiltIn.HelperInvocation) return version >= SpirvVersion.V1_6;
  if (builtIn === BuiltIn.RayTmaxKHR) {
    return module.entryPoints.some(({ stage }) => stage === "intersection");
  }
  const isOfSubgroup =
    builtIn === BuiltIn.SubgroupSize ||
    builtIn === BuiltIn.SubgroupLocalInvocationId ||
    (builtIn >= BuiltIn.SubgroupEqMask && builtIn <= BuiltIn.SubgroupLtMask);
  return isOfSubgroup && module.entryPoints.some(({ stage }) => isRayStage(stage));
}

function markVolatileBuiltIns(module: Module, version: SpirvVersion): void {
  for (const variable of module.globals) {
    if (!isVolatile(module, decorationValue(variable, Decoration.BuiltIn), version)) continue;
    if (module.memoryModel !== MemoryModel.Vulkan) {
      decorate(variable, Decoration.Volatile);
      continue;
    }
    walkModule(module, ({ op, operands }) => {
      if (op !== Op.Load || operands.length > 1 || rootOf(operands[0]) !== variable) return;
      operands.push(module.literal(MemoryAccess.Volatile));
    });
  }
}

export function expandForSpirv(module: Module, version: SpirvVersion): void {
  makeExitsSingleLevel(module);
  const aggregates = module.functions.flatMap((fn) => expandFunction(module, fn, version));
  if (version >= SpirvVersion.V1_5) stripLayoutsFromLocals(module, aggregates);
  markVolatileBuiltIns(module, version);
}
