// Rewrites what the IR allows and SPIR-V, or this version of it, does not.
import { fail } from "../../base/diagnostics.js";
import { decorate, decorationValue, undecorate } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { imageMaskIndex } from "../../ir/images.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { afterPass } from "../../ir/passes.js";
import { rootOf } from "../../ir/pointers.js";
import { Has, isNarrowConstant, isNegativeConstant, type Scan } from "../../ir/scan.js";
import { isRayStage } from "../../ir/stages.js";
import { isFloating } from "../../ir/traits.js";
import {
  BOOL,
  childCount,
  childType,
  isComposite,
  isScalarOrVector,
  type Type,
  VOID,
} from "../../ir/types.js";
import { SUBGROUP_MASKS } from "../../ir/varyings.js";
import { rewrite, walkModule } from "../../ir/walk.js";
import { makeExitsSingleLevel } from "../../lower/shared/single-level-exits.js";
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
import { isBareTexelBuffer } from "./declarations.js";
import { widenStoredConstant } from "./narrow-types.js";
import { stripLayoutsFromLocals } from "./plain-locals.js";

/** The most instructions that copying or selecting one composite part by part may take. */
const MAX_EXPANDED_PARTS = 1 << 18;

/** The most that all of them together may take. */
const MAX_ADDED_INSTRUCTIONS = 1 << 20;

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

function needsExpanding(instruction: Instruction, version: SpirvVersion): boolean {
  const { op, type, operands } = instruction;
  switch (op) {
    case Op.AccessChain:
      return (
        operands.some(isNegativeConstant) && type.storage !== StorageClass.PhysicalStorageBuffer
      );
    case Op.Store:
      return isNarrowConstant(operands[1]);
    case Op.SampledImage:
      return isBareTexelBuffer(type, version);
    case Op.Image:
      return isBareTexelBuffer(operands[0].type, version);
    case Ir.StoreSwizzle:
    case Ir.ExtractDynamic:
    case Ir.MatrixAdd:
    case Ir.MatrixSubtract:
      return true;
    case Op.CopyLogical:
      return version < SpirvVersion.V1_4;
    case Op.Select:
      return version < SpirvVersion.V1_4 && isComposite(type) && operands[0].type === BOOL;
    case Op.ImageRead:
    case Op.ImageWrite:
      return version < SpirvVersion.V1_6 && operands.length > imageMaskIndex(op);
    case Op.Kill:
      return version >= SpirvVersion.V1_6;
    default:
      return false;
  }
}

/** Adds the variables that it makes to `aggregates`. */
function expandFunction(
  module: Module,
  fn: Instruction,
  version: SpirvVersion,
  aggregates: Instruction[],
  maxInstructions: number,
): void {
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
    if (!needsExpanding(instruction, version)) return undefined;
    const { op, type, operands, position } = instruction;
    if (module.instructionCount > maxInstructions && (op === Op.CopyLogical || op === Op.Select))
      fail("limit-exceeded", "too many large values are copied for SPIR-V before 1.4", position);
    switch (op) {
      case Op.AccessChain:
        // An index that has become a negative constant is invalid, even in code that never runs.
        instruction.operands = operands.map((x) => (isNegativeConstant(x) ? module.int(0) : x));
        return undefined;
      case Op.Store:
        return widenStoredConstant(builder, instruction);
      case Ir.StoreSwizzle:
        return storeSwizzle(builder, operands);
      case Ir.ExtractDynamic:
        return extractDynamic(builder, operands);
      case Ir.MatrixAdd:
        return byColumns(builder, Op.FAdd, instruction);
      case Ir.MatrixSubtract:
        return byColumns(builder, Op.FSub, instruction);
      case Op.CopyLogical:
        return copyLogical(builder, operands[0], type);
      case Op.Select:
        return select(builder, operands[0], operands[1], operands[2]);
      case Op.SampledImage:
      case Op.Image:
        instruction.op = Op.CopyObject;
        instruction.operands = [operands[0]];
        return undefined;
      case Op.Kill:
        return builder.emit(Op.TerminateInvocation, VOID, []);
      default: {
        // A read's or write's Nontemporal is only a hint, so it is not worth a newer version.
        const at = imageMaskIndex(op);
        operands[at] = module.literal(numberOf(operands[at]) & ~ImageOperands.Nontemporal);
        return undefined;
      }
    }
  });
  if (entry.block.length > 0) fn.blocks[0] = entry.block.concat(bodyOf(fn));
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
    SUBGROUP_MASKS.includes(builtIn);
  return isOfSubgroup && module.entryPoints.some(({ stage }) => isRayStage(stage));
}

function markLoadsVolatile(module: Module, variable: Instruction): void {
  walkModule(module, ({ op, operands }) => {
    if (op !== Op.Load || operands.length > 1 || rootOf(operands[0]) !== variable) return;
    operands.push(module.literal(MemoryAccess.Volatile));
  });
}

function markVolatileBuiltIns(module: Module, version: SpirvVersion): void {
  for (const variable of module.globals) {
    if (!isVolatile(module, decorationValue(variable, Decoration.BuiltIn), version)) continue;
    if (module.memoryModel === MemoryModel.Vulkan) markLoadsVolatile(module, variable);
    else decorate(variable, Decoration.Volatile);
  }
}

/** Before SPIR-V 1.4, only a resource can promise that it is not written. */
function dropReadOnlyHint(variable: Instruction): void {
  const { storage } = variable.type;
  if (storage === StorageClass.Function || storage === StorageClass.Private) {
    undecorate(variable, Decoration.NonWritable);
  }
}

/** What a function must have for `needsExpanding` to hold of an instruction. Undefined is anything. */
function expandedFeatures(scan: Scan, version: SpirvVersion): Has | undefined {
  const hasOthers =
    version >= SpirvVersion.V1_6
      ? scan.finds(Op.Kill, Op.SampledImage, Op.Image)
      : scan.finds(Op.ImageRead, Op.ImageWrite) ||
        (version < SpirvVersion.V1_4 && scan.finds(Op.CopyLogical));
  return hasOthers
    ? undefined
    : Has.Shorthand | (version < SpirvVersion.V1_4 ? Has.WholeSelect : 0);
}

/** No step here changes what the scan has found for a later one, so one serves them all. */
export function expandForSpirv(module: Module, version: SpirvVersion, scan: Scan): void {
  const { largeLocals, features, featuresByFunction } = scan;
  if (features & Has.FarJump) makeExitsSingleLevel(module, scan);
  const maxInstructions = module.instructionCount + MAX_ADDED_INSTRUCTIONS;
  const expanded = expandedFeatures(scan, version);
  module.functions.forEach((fn, i) => {
    if (expanded === undefined || featuresByFunction[i] & expanded)
      expandFunction(module, fn, version, largeLocals, maxInstructions);
  });
  if (version >= SpirvVersion.V1_5) stripLayoutsFromLocals(module, largeLocals);
  if (version < SpirvVersion.V1_4) {
    module.globals.forEach(dropReadOnlyHint);
    if (features & Has.DecoratedLocal) walkModule(module, dropReadOnlyHint);
  }
  markVolatileBuiltIns(module, version);
  afterPass(module, "expandForSpirv");
}
