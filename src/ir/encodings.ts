// How SPIR-V declares the floats that IEEE 754 does not define.
import { Capability, FPEncoding } from "../spirv/grammar/enums.generated.js";
import { BF16, F8E4M3, F8E5M2, type FloatEncoding, type Type } from "./types.js";

export interface Encoding {
  readonly type: Type;
  readonly operand: FPEncoding;
  readonly capability: Capability;
  readonly inCooperativeMatrix: Capability;
}

export const ENCODINGS: Record<FloatEncoding, Encoding> = {
  bf16: {
    type: BF16,
    operand: FPEncoding.BFloat16KHR,
    capability: Capability.BFloat16TypeKHR,
    inCooperativeMatrix: Capability.BFloat16CooperativeMatrixKHR,
  },
  f8e4m3: {
    type: F8E4M3,
    operand: FPEncoding.Float8E4M3EXT,
    capability: Capability.Float8EXT,
    inCooperativeMatrix: Capability.Float8CooperativeMatrixEXT,
  },
  f8e5m2: {
    type: F8E5M2,
    operand: FPEncoding.Float8E5M2EXT,
    capability: Capability.Float8EXT,
    inCooperativeMatrix: Capability.Float8CooperativeMatrixEXT,
  },
};
