// Holds built-ins to built-in-table.ts.
import { lazy } from "../../../base/lazy.js";
import {
  BuiltIn,
  Capability,
  Decoration,
  ExecutionMode,
  OperandKind,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { enumerantTable } from "../../grammar/grammar.js";
import { requireCapability } from "../capabilities.js";
import { hasBuiltInMembers } from "../instructions/types.js";
import { dataTypeOf, isInterfaceStorage, storageName } from "../instructions/variables.js";
import { modelBit, modelNames, Models } from "../models.js";
import { type Decorations, type EntryPoint, findDecoration, type Instruction } from "../module.js";
import { fits, type Shape, shapeOf } from "../shapes.js";
import type { Type } from "../type.js";
import { nameOf, reject, rejectInVulkan } from "../violation.js";
import { ARRAYABLE_BUILT_INS, BUILT_INS } from "./built-in-table.js";
import { isArrayed } from "./varyings.js";

interface BuiltInRule {
  readonly name: string;
  readonly shape: Shape;
  readonly input: Models;
  readonly output: Models;
  readonly isArrayable: boolean;
}

const builtInRules = lazy(() => {
  const rules = new Map<BuiltIn | undefined, BuiltInRule>();
  const arrayable = ARRAYABLE_BUILT_INS.split(" ");
  for (const [names, shape, input, output = Models.None] of BUILT_INS) {
    for (const name of names.split(" ")) {
      const rule = {
        name,
        shape: shapeOf(shape),
        input,
        output,
        isArrayable: arrayable.includes(name),
      };
      rules.set(enumerantTable(OperandKind.BuiltIn).named(name)?.value, rule);
    }
  }
  return rules;
});

/** The primitive that each array of mesh indices is for. */
const MESH_INDICES: Readonly<Partial<Record<BuiltIn, ExecutionMode>>> = {
  [BuiltIn.PrimitivePointIndicesEXT]: ExecutionMode.OutputPoints,
  [BuiltIn.PrimitiveLineIndicesEXT]: ExecutionMode.OutputLinesEXT,
  [BuiltIn.PrimitiveTriangleIndicesEXT]: ExecutionMode.OutputTrianglesEXT,
};

const builtInOf = (list: Decorations): BuiltIn | undefined =>
  findDecoration(list, Decoration.BuiltIn)?.value;

function checkType(target: Instruction, list: Decorations, type: Type): void {
  const builtIn = builtInOf(list);
  if (builtIn === undefined) return;
  if (builtIn === BuiltIn.VertexId && target.module.isVulkan) {
    rejectInVulkan(target, "BuiltIn-04668", "there is no VertexId; use VertexIndex");
  }
  const rule = builtInRules().get(builtIn);
  if (!rule) return;
  const { storage } = target.type;
  const models = storage === StorageClass.Input ? rule.input : rule.output;
  if (target.isVariable && (!isInterfaceStorage(storage) || models === Models.None)) {
    reject(target, `in Vulkan, ${rule.name} cannot be in ${storageName(storage)} storage`);
  }
  if (fits(type, rule.shape)) return;
  if (rule.isArrayable && target.isVariable && type.isArray && fits(type.element, rule.shape))
    return;
  reject(target, `in Vulkan, ${rule.name} must be ${rule.shape.description}, not ${type}`);
}

/** For anything that is decorated, whether or not an entry point uses it. */
export function checkBuiltInTypes(target: Instruction): void {
  if (!target.module.hasShaderRules) return;
  if (target.typeId !== 0) {
    checkType(target, target.decorations, target.isVariable ? dataTypeOf(target) : target.type);
  }
  target.memberDecorations.forEach((list, i) =>
    checkType(target, list, target.declared.members[i]),
  );
}

/** A variable's own decorations if it is a built-in, else those of its built-in members. */
function builtInLists(variable: Instruction): readonly Decorations[] {
  if (variable.has(Decoration.BuiltIn)) return [variable.decorations];
  const struct = dataTypeOf(variable).unarrayed;
  return hasBuiltInMembers(struct) ? struct.declaration.memberDecorations : [];
}

function checkMeshOutput(entry: EntryPoint, variable: Instruction, list: Decorations): void {
  const builtIn = builtInOf(list) as BuiltIn;
  const name = nameOf(OperandKind.BuiltIn, builtIn);
  const primitive = MESH_INDICES[builtIn];
  if (primitive === undefined) {
    if (builtIn <= BuiltIn.CullDistance) return;
    const isMarked = findDecoration(list, Decoration.PerPrimitiveEXT);
    if (!isMarked && !variable.has(Decoration.PerPrimitiveEXT)) {
      reject(variable, `in Vulkan, a mesh shader's ${name} must be PerPrimitiveEXT`);
    }
  } else if (!entry.modes.has(primitive)) {
    const mode = nameOf(OperandKind.ExecutionMode, primitive);
    reject(variable, `in Vulkan, ${name} needs the ${mode} execution mode`);
  }
  const count = entry.modes.get(ExecutionMode.OutputPrimitivesEXT)?.word(2);
  const data = dataTypeOf(variable);
  if (data.isArray && data.count !== 0 && data.count !== count) {
    reject(variable, `in Vulkan, ${name} must have an element for each of the ${count} primitives`);
  }
}

function checkUse(entry: EntryPoint, variable: Instruction, list: Decorations): void {
  const builtIn = builtInOf(list);
  const rule = builtInRules().get(builtIn);
  // OpenGL has this in a vertex shader, where Vulkan has InstanceIndex.
  if (!rule || (builtIn === BuiltIn.InstanceId && !variable.module.isVulkan)) return;
  const model = modelBit(entry.model);
  const storage = variable.isVariable ? variable.type.storage : StorageClass.Input;
  const allowed = storage === StorageClass.Input ? rule.input : rule.output;
  if (!isInterfaceStorage(storage) || !(allowed & model)) {
    const place = `${storageName(storage)} storage in a ${modelNames(model)} entry point`;
    reject(variable, `in Vulkan, ${rule.name} cannot be in ${place}`);
  }
  if (rule.isArrayable && list === variable.decorations && !isArrayed(variable, model)) {
    if (!fits(dataTypeOf(variable), rule.shape)) {
      reject(variable, `in Vulkan, ${rule.name} must be ${rule.shape.description} in this stage`);
    }
  }
  if (!variable.module.isVulkan) return;
  const isLayer = builtIn === BuiltIn.Layer;
  if (
    (isLayer || builtIn === BuiltIn.ViewportIndex) &&
    model & (Models.Vertex | Models.TessEvaluation)
  ) {
    const core = isLayer ? Capability.ShaderLayer : Capability.ShaderViewportIndex;
    const subject = `${rule.name} before the geometry stage`;
    requireCapability(variable, subject, core, Capability.ShaderViewportIndexLayerEXT);
  }
  const isLevel = builtIn === BuiltIn.TessLevelOuter || builtIn === BuiltIn.TessLevelInner;
  if (isLevel && !findDecoration(list, Decoration.Patch) && !variable.has(Decoration.Patch)) {
    rejectInVulkan(variable, "TessLevelInner-10880", `${rule.name} must be Patch`);
  }
  if (model === Models.MeshEXT && storage === StorageClass.Output) {
    checkMeshOutput(entry, variable, list);
  }
}

/** `used` has the globals that the entry point's functions name. */
export function checkBuiltIns(entry: EntryPoint, used: readonly Instruction[]): void {
  const seen = new Set<number>();
  for (const variable of entry.variables) {
    const isInput = variable.type.storage === StorageClass.Input;
    for (const list of builtInLists(variable)) {
      const builtIn = builtInOf(list) as BuiltIn;
      const key = builtIn * 2 + Number(isInput);
      if (seen.has(key)) {
        const message = `the entry point has ${nameOf(OperandKind.BuiltIn, builtIn)} twice`;
        rejectInVulkan(variable, isInput ? "OpEntryPoint-09658" : "OpEntryPoint-09659", message);
      }
      seen.add(key);
    }
  }
  for (const global of used) {
    for (const list of builtInLists(global)) checkUse(entry, global, list);
  }
}
