// In a shader, FPRoundingMode says how a float is narrowed on its way into 16-bit memory.
import { Decoration, Op, StorageClass } from "../grammar/enums.generated.js";
import type { Instruction, Module } from "./module.js";
import { Trait } from "./opcodes.js";
import { isInformative } from "./read.js";
import { Kind } from "./type.js";
import { reject } from "./violation.js";

const ROUNDED_STORAGE: readonly StorageClass[] = [
  StorageClass.StorageBuffer,
  StorageClass.PhysicalStorageBuffer,
  StorageClass.Uniform,
  StorageClass.Output,
];

const isRounded = (value: Instruction): boolean => value.has(Decoration.FPRoundingMode);

function checkUse(user: Instruction, value: Instruction): void {
  // spirv-val lets it be converted again, and modules rely on that.
  if (user.op === Op.FConvert) return;
  const { type } = value;
  const isHalf = type.isScalarOrVector(Kind.Float) && type.width === 16;
  if (user.op === Op.Store && isHalf && ROUNDED_STORAGE.includes(user.typeOf(0).storage)) return;
  const allowed = "stored, as 16-bit floats in a buffer or an output";
  reject(user, `${value} has an FPRoundingMode, so it can only be ${allowed}`);
}

export function checkRoundedValues(module: Module): void {
  if (!module.isShader || !module.decorated.some(isRounded)) return;
  for (const user of module.instructions) {
    if (user.traits & Trait.Describes || isInformative(user)) continue;
    for (let i = user.firstReference; i < user.endReference; i++) {
      const value = module.definition(module.references[i]);
      if (isRounded(value)) checkUse(user, value);
    }
  }
}
