// Functions and calls, and the operands of phis and terminators.
import {
  AddressingModel,
  Capability,
  Decoration,
  LinkageType,
  LoopControl,
  Op,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import { findDecoration, type Instruction, type Routine } from "../module.js";
import { Holds, type Type } from "../type.js";
import { checkLimit, reject, rejectOperand, rejectResult } from "../violation.js";
import { matchLogically } from "./composites.js";
import type { Rules } from "./rules.js";
import { checkChosenPointer, storageName } from "./variables.js";

export function isImported({ decorations }: Instruction): boolean {
  const source = findDecoration(decorations, Decoration.LinkageAttributes)?.source;
  return source?.word(source.length - 1) === LinkageType.Import;
}

function checkFunction(instruction: Instruction): void {
  const { parameters, blocks } = instruction.routine as Routine;
  const type = instruction.operand(1).declared;
  if (type.op !== Op.TypeFunction) {
    reject(instruction, `${instruction.operand(1)} is not a function type`);
  }
  if (type.element !== instruction.type) {
    rejectResult(instruction, `${type.element}, which ${type} returns`);
  }
  if (parameters.length !== type.members.length) {
    const counts = `${type.members.length} parameters, but the function has ${parameters.length}`;
    reject(instruction, `${type} has ${counts}`);
  }
  parameters.forEach((parameter, i) => {
    if (parameter.type === type.members[i]) return;
    rejectResult(parameter, `${type.members[i]}, as in ${type}`);
  });
  if (isImported(instruction) !== (blocks.length === 0)) {
    reject(instruction, "a function must have either a body or Import linkage");
  }
}

const PASSABLE_STORAGE: readonly StorageClass[] = [
  StorageClass.UniformConstant,
  StorageClass.Function,
  StorageClass.Private,
  StorageClass.Workgroup,
  StorageClass.AtomicCounter,
  StorageClass.TileImageEXT,
  StorageClass.TileAttachmentQCOM,
];

function checkPointerArgument(call: Instruction, argument: Instruction): void {
  const { module } = call;
  const { storage } = argument.type;
  if (storage === StorageClass.StorageBuffer) {
    const needed = Capability.VariablePointersStorageBuffer;
    return requireCapability(call, "passing a StorageBuffer pointer", needed);
  }
  if (!PASSABLE_STORAGE.includes(storage)) {
    reject(call, `a pointer into ${storageName(storage)} storage cannot be an argument`);
  }
  if (argument.isVariable || argument.op === Op.FunctionParameter) return;
  if (storage === StorageClass.UniformConstant) return;
  if (storage === StorageClass.Workgroup && module.has(Capability.VariablePointers)) return;
  reject(call, `the pointer argument ${argument} must be a whole variable or a parameter`);
}

/** DXC passes a pointer to one form of a struct for another, and leaves that to inlining. */
const fitsOnceLegal = (given: Type, wanted: Type): boolean =>
  given.declaration.module.allows("before-hlsl-legalization") &&
  given.op === Op.TypePointer &&
  wanted.op === Op.TypePointer &&
  matchLogically(given.element, wanted.element);

function checkCall(call: Instruction): void {
  const { module } = call;
  const callee = call.operand(0);
  if (callee.op !== Op.Function) reject(call, `${callee} is not a function`);
  if (callee.type !== call.type) rejectResult(call, `${callee.type}, which ${callee} returns`);
  const called = callee.routine as Routine;
  const { parameters } = called;
  if (parameters.length !== call.length - 1) {
    reject(call, `${callee} takes ${parameters.length} arguments, not ${call.length - 1}`);
  }
  for (let i = 1; i < call.length; i++) {
    const argument = call.operand(i);
    const { type } = parameters[i - 1];
    if (argument.op === Op.Function) reject(call, `${argument} is a function, not a value`);
    if (argument.type !== type && !fitsOnceLegal(argument.type, type))
      rejectOperand(call, i, "argument", `of type ${type}`);
    if (
      type.isPointer &&
      module.addressing === AddressingModel.Logical &&
      !module.hasFreePointers
    ) {
      checkPointerArgument(call, argument);
    }
  }
  if (called.lastCall?.routine !== call.routine) call.routine?.callees.push(called);
  called.firstCall ??= call;
  called.lastCall = call;
}

function checkReturn(instruction: Instruction): void {
  const { type } = (instruction.routine as Routine).definition;
  if (instruction.op === Op.Return) {
    if (type.op !== Op.TypeVoid) reject(instruction, `the function must return a ${type}`);
  } else if (type.op === Op.TypeVoid) reject(instruction, "a void function cannot return a value");
  else if (instruction.typeOf(0) !== type) {
    rejectOperand(instruction, 0, "returned value", `of type ${type}`);
  }
}

function checkLabel(instruction: Instruction, label: Instruction): void {
  if (label.op !== Op.Label) reject(instruction, `${label} is not a label`);
}

function checkPhi(phi: Instruction): void {
  const { type, module } = phi;
  if (type.op === Op.TypeVoid) reject(phi, "an OpPhi cannot be void");
  if (type.holds & Holds.Texture && module.isShader && !module.allows("before-hlsl-legalization")) {
    requireCapability(phi, "an OpPhi of images or samplers", Capability.BindlessTextureNV);
  }
  checkChosenPointer(phi);
  for (let i = 0; i < phi.length; i += 2) {
    if (phi.typeOf(i) !== type) rejectOperand(phi, i, "incoming value", `of type ${type}`);
    checkLabel(phi, phi.operand(i + 1));
  }
}

function checkConditional(branch: Instruction): void {
  if (branch.length !== 3 && branch.length !== 5) reject(branch, "give two weights or none");
  if (branch.word(1) === branch.word(2) && branch.module.version >= SpirvVersion.V1_6) {
    reject(branch, "from SPIR-V 1.6 on, the two labels must differ");
  }
}

function checkSwitch(instruction: Instruction): void {
  const stride = instruction.typeOf(0).width > 32 ? 3 : 2;
  const seen = new Set<number | string>();
  checkLimit(instruction, (instruction.length - 2) / stride, "switch-branches", "cases");
  for (let i = 2; i < instruction.length; i += stride) {
    const low = instruction.word(i);
    const value = stride === 2 ? low : `${low} ${instruction.word(i + 1)}`;
    if (seen.has(value)) reject(instruction, "two cases have the same value");
    seen.add(value);
    checkLabel(instruction, instruction.operand(i + stride - 1));
  }
}

function checkLoopMerge(merge: Instruction): void {
  const control = merge.word(2);
  if (merge.word(0) === merge.word(1)) {
    reject(merge, "the merge block and the continue target must differ");
  }
  const unrolls = LoopControl.Unroll | LoopControl.PeelCount | LoopControl.PartialCount;
  if (control & LoopControl.DontUnroll && control & unrolls) {
    reject(merge, "DontUnroll cannot go with Unroll, PeelCount or PartialCount");
  }
  if (control & LoopControl.IterationMultiple) {
    const before = [
      LoopControl.DependencyLength,
      LoopControl.MinIterations,
      LoopControl.MaxIterations,
    ];
    const index = 3 + before.filter((bit) => control & bit).length;
    if (merge.word(index) === 0) reject(merge, "IterationMultiple must be at least 1");
  }
}

export const FUNCTION_RULES: Rules = [
  [checkFunction, Op.Function],
  [checkCall, Op.FunctionCall],
  [checkReturn, Op.Return, Op.ReturnValue],
  [checkPhi, Op.Phi],
  [(instruction) => instruction.routine?.meshOutputs.push(instruction), Op.SetMeshOutputsEXT],
  [checkConditional, Op.BranchConditional],
  [checkSwitch, Op.Switch],
  [checkLoopMerge, Op.LoopMerge],
];
