// Entry points: their functions, what those may reach, and the variables that they list.
import {
  Capability,
  Decoration,
  MemoryModel,
  Op,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { hasBuiltInMembers, isBlock } from "../instructions/types.js";
import { dataTypeOf, isInterfaceStorage, storageName } from "../instructions/variables.js";
import { modelBit, modelNames, Models } from "../models.js";
import type { EntryPoint, Instruction, Modes, Module, Routine } from "../module.js";
import { checkLimit, reject, rejectInVulkan } from "../violation.js";
import { checkBuiltIns } from "./built-ins.js";
import { checkMeshCounts, declareMode, lackedModes, MODE_NEEDS } from "./execution-modes.js";
import { checkTransformFeedback } from "./transform-feedback.js";
import { checkVaryings } from "./varyings.js";

/** An entry point has at most one variable in each of these. */
const SINGULAR_STORAGE: readonly StorageClass[] = [
  StorageClass.PushConstant,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.HitAttributeKHR,
  StorageClass.TaskPayloadWorkgroupEXT,
];

function checkMemoryModel(instruction: Instruction): void {
  const { module } = instruction;
  if (module.has(Capability.VulkanMemoryModel) && module.memoryModel !== MemoryModel.Vulkan) {
    reject(instruction, "the VulkanMemoryModel capability needs the Vulkan memory model");
  }
  if (module.isVulkan && module.hasAddresses) {
    rejectInVulkan(instruction, "None-04635", "addressing is Logical or PhysicalStorageBuffer64");
  }
}

function listedVariables(instruction: Instruction): Instruction[] {
  const { module, firstReference, endReference } = instruction;
  const listsAll = module.version >= SpirvVersion.V1_4;
  const listed = module.newMark();
  const variables: Instruction[] = [];
  for (let i = firstReference + 1; i < endReference; i++) {
    const variable = module.definition(module.references[i]);
    if (!variable.isVariable || variable.routine) {
      reject(instruction, `${variable} is in the interface, but is not a global variable`);
    }
    if (!listsAll && !isInterfaceStorage(variable.type.storage)) {
      reject(
        instruction,
        `before SPIR-V 1.4, an interface lists only inputs and outputs, not ${variable}`,
      );
    }
    if (variable.mark !== listed) variables.push(variable);
    else if (listsAll) reject(instruction, `${variable} is listed twice`);
    variable.mark = listed;
  }
  return variables;
}

function readEntryPoint(instruction: Instruction, modes: Modes): EntryPoint {
  const definition = instruction.operand(1);
  if (definition.op !== Op.Function) reject(instruction, `${definition} is not a function`);
  const routine = definition.routine as Routine;
  const model = instruction.word(0);
  const takesArguments = routine.parameters.length > 0 && modelBit(model) !== Models.Kernel;
  if (definition.type.op !== Op.TypeVoid || takesArguments) {
    reject(instruction, `the entry point ${definition} must take no parameters and return void`);
  }
  if (definition.has(Decoration.LinkageAttributes)) {
    reject(instruction, `the entry point ${definition} cannot have LinkageAttributes`);
  }
  const name = instruction.string(2);
  return { instruction, model, routine, name, variables: listedVariables(instruction), modes };
}

/** Reads the entry points and their modes. */
export function gatherEntryPoints(module: Module): void {
  const modesByFunction = new Map<number, Modes>();
  const modelsByName = new Map<string, Models>();
  for (const instruction of module.instructions) {
    const { op } = instruction;
    if (op === Op.MemoryModel) checkMemoryModel(instruction);
    else if (op === Op.EntryPoint) {
      const modes = modesByFunction.get(instruction.word(1)) ?? new Map();
      const entry = readEntryPoint(instruction, modes);
      const models = modelsByName.get(entry.name) ?? Models.None;
      const model = modelBit(entry.model);
      if (models & model) {
        reject(instruction, `there is already a ${modelNames(model)} entry point "${entry.name}"`);
      }
      modelsByName.set(entry.name, models | model);
      modesByFunction.set(instruction.word(1), modes);
      entry.routine.models |= model;
      module.entryPoints.push(entry);
    } else if (op === Op.ExecutionMode || op === Op.ExecutionModeId) {
      const modes = modesByFunction.get(instruction.word(0));
      if (!modes) reject(instruction, `${instruction.operand(0)} is not an entry point`);
      declareMode(instruction, modes);
    } else if (op === Op.Name || op === Op.Decorate || op === Op.Function) break;
  }
  if (module.entryPoints.length === 0 && !module.has(Capability.Linkage)) {
    reject(module.nothing, "a module needs an OpEntryPoint, or the Linkage capability");
  }
  const models = module.routines.reduce((all, routine) => all | routine.models, Models.None);
  const isMixed =
    models & (Models.TaskNV | Models.MeshNV) && models & (Models.TaskEXT | Models.MeshEXT);
  if (isMixed && module.isVulkan) {
    rejectInVulkan(
      module.nothing,
      "MeshEXT-07102",
      "a module cannot have both NV and EXT mesh stages",
    );
  }
  checkLimit(module.nothing, module.variables.length, "global-variables", "global variables");
}

/** Gives each function the models of all that call it. Each bit crosses each call once. */
function spreadModels({ entryPoints, routines }: Module): void {
  for (const entry of entryPoints) {
    const { firstCall, definition } = entry.routine;
    if (firstCall) reject(firstCall, `${definition} is an entry point, so it cannot be called`);
    entry.routine.models |= lackedModes(entry);
  }
  const pending = routines.filter(({ models }) => models !== 0);
  for (const { callees, models } of pending) {
    for (const callee of callees) {
      if ((models & ~callee.models) === 0) continue;
      callee.models |= models;
      pending.push(callee);
    }
  }
}

/** Peels off the functions that nothing calls. Any that are left are in a cycle, or below one. */
function checkNoRecursion({ routines }: Module): void {
  const reached = routines.filter(({ models }) => models !== 0);
  const callers = new Map(reached.map((routine) => [routine, 0]));
  const count = (routine: Routine, change: number): number => {
    const total = (callers.get(routine) ?? 0) + change;
    callers.set(routine, total);
    return total;
  };
  for (const { callees } of reached) for (const callee of callees) count(callee, 1);
  const free = reached.filter((routine) => callers.get(routine) === 0);
  for (const { callees } of free) {
    for (const callee of callees) if (count(callee, -1) === 0) free.push(callee);
  }
  const stuck = reached.find((routine) => callers.get(routine) !== 0 && routine.callees.length > 0);
  if (stuck)
    rejectInVulkan(stuck.definition, "None-04634", "an entry point cannot reach recursion");
}

export function checkCallGraph(module: Module): void {
  spreadModels(module);
  if (module.hasShaderRules && module.routines.length > 1) checkNoRecursion(module);
  for (const { restrictions, models } of module.routines) {
    for (const { instruction, forbidden, subject } of restrictions) {
      const clash = forbidden & models;
      if (clash & Models.All) {
        reject(instruction, `${subject} cannot be used in a ${modelNames(clash)} entry point`);
      }
      if (clash) reject(instruction, `${subject} needs ${MODE_NEEDS[clash as Models]}`);
    }
  }
}

/** The globals that an entry point's functions name. */
function usedGlobals(reached: readonly Routine[]): Instruction[] {
  const seen = reached[0].definition.module.newMark();
  const used: Instruction[] = [];
  for (const { globals } of reached) {
    for (const global of globals) {
      if (global.mark !== seen) used.push(global);
      global.mark = seen;
    }
  }
  return used;
}

function reachedFunctions({ routine, instruction }: EntryPoint): Routine[] {
  const seen = instruction.module.newMark();
  const reached = [routine];
  for (const { callees } of reached) {
    for (const callee of callees) {
      if (callee.definition.mark !== seen) reached.push(callee);
      callee.definition.mark = seen;
    }
  }
  return reached;
}

function checkListed(entry: EntryPoint, used: readonly Instruction[]): void {
  const { module } = entry.instruction;
  const listed = module.newMark();
  for (const variable of entry.variables) variable.mark = listed;
  for (const global of used) {
    if (global.mark === listed || !global.isVariable) continue;
    if (module.version < SpirvVersion.V1_4 && !isInterfaceStorage(global.type.storage)) continue;
    reject(entry.instruction, `the entry point uses ${global}, so its interface must list it`);
  }
}

function checkSingular({ instruction, variables }: EntryPoint, used: readonly Instruction[]): void {
  const { module } = instruction;
  const only = new Map<StorageClass, Instruction>();
  for (const variable of module.version < SpirvVersion.V1_4 ? used : variables) {
    const { storage } = variable.type;
    if (!SINGULAR_STORAGE.includes(storage) || module.has(Capability.PushConstantBanksNV)) continue;
    const other = only.get(storage);
    if (other) {
      const both = `${other} and ${variable}`;
      reject(
        instruction,
        `an entry point has one ${storageName(storage)} variable at most, not ${both}`,
      );
    }
    only.set(storage, variable);
  }
}

function checkBuiltInBlocks({ instruction, variables }: EntryPoint): void {
  const blocks = variables.filter((variable) => hasBuiltInMembers(dataTypeOf(variable)));
  for (const block of blocks) {
    const { storage } = block.type;
    const first = blocks.find(({ type }) => type.storage === storage);
    if (first === block || !isInterfaceStorage(storage)) continue;
    const both = `${first} and ${block}`;
    reject(
      instruction,
      `an entry point has one ${storageName(storage)} block of built-ins, not ${both}`,
    );
  }
}

/** Explicitly laid out workgroup memory is one allocation, which all its blocks share. */
function checkWorkgroupBlocks({ instruction, variables }: EntryPoint): void {
  if (!instruction.module.has(Capability.WorkgroupMemoryExplicitLayoutKHR)) return;
  const shared = variables.filter(({ type }) => type.storage === StorageClass.Workgroup);
  const blocks = shared.filter((variable) => isBlock(dataTypeOf(variable)));
  if (blocks.length === 0) return;
  if (blocks.length < shared.length) {
    reject(instruction, "either all of an entry point's Workgroup variables are blocks, or none");
  }
  const unaliased = blocks.find((block) => !block.has(Decoration.Aliased));
  if (unaliased && blocks.length > 1) {
    reject(unaliased, `${unaliased} shares its memory with another block, so it must be Aliased`);
  }
}

export function checkInterface(entry: EntryPoint): void {
  const reached = reachedFunctions(entry);
  const used = usedGlobals(reached);
  checkListed(entry, used);
  checkBuiltInBlocks(entry);
  checkWorkgroupBlocks(entry);
  for (const { meshOutputs } of reached)
    for (const call of meshOutputs) checkMeshCounts(entry, call);
  const { isVulkan, hasShaderRules } = entry.instruction.module;
  if (isVulkan) checkSingular(entry, used);
  checkVaryings(entry);
  if (isVulkan) checkTransformFeedback(entry);
  if (hasShaderRules) checkBuiltIns(entry, used);
}
