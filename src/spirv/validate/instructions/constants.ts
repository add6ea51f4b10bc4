import { Capability, Op } from "../../grammar/enums.generated.js";
import { SpirvVersion } from "../../version.js";
import { requireCapability } from "../capabilities.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { Form, Holds, Kind } from "../type.js";
import { opName, reject, rejectResult } from "../violation.js";
import { checkConstituents, checkReplicate } from "./composites.js";
import type { Rules } from "./rules.js";

/** What OpSpecConstantOp may perform, as inclusive ranges of opcodes. */
type Ranges = readonly (readonly [Op, Op?])[];

const SHADER_OPERATIONS: Ranges = [
  [Op.VectorShuffle],
  [Op.CompositeExtract, Op.CompositeInsert],
  [Op.UConvert, Op.QuantizeToF16],
  [Op.SNegate],
  [Op.IAdd],
  [Op.ISub],
  [Op.IMul],
  [Op.UDiv, Op.SDiv],
  [Op.UMod, Op.SMod],
  [Op.LogicalEqual, Op.SLessThanEqual],
  [Op.ShiftRightLogical, Op.Not],
  [Op.CooperativeMatrixLengthKHR],
  [Op.CooperativeMatrixLengthNV],
];

const KERNEL_OPERATIONS: Ranges = [
  [Op.AccessChain, Op.PtrAccessChain],
  [Op.InBoundsPtrAccessChain],
  [Op.ConvertFToU, Op.ConvertPtrToU],
  [Op.ConvertUToPtr, Op.GenericCastToPtr],
  [Op.Bitcast, Op.FMod],
];

const isAmong = (op: Op, ranges: Ranges): boolean =>
  ranges.some(([first, last = first]) => op >= first && op <= last);

function checkLiteral(instruction: Instruction): void {
  const { width, kind } = instruction.type;
  if (width >= 32) return;
  const word = instruction.word(0);
  const shift = 32 - width;
  const extended = kind === Kind.Signed ? (word << shift) >> shift : (word << shift) >>> shift;
  if (extended >>> 0 === word) return;
  const filling = kind === Kind.Signed ? "copies of its sign" : "zeros";
  reject(instruction, `the bits above a ${width}-bit literal must be ${filling}`);
}

function checkComputable(instruction: Instruction): void {
  if (instruction.type.holds & instruction.module.storageOnly) {
    reject(instruction, "an 8- or 16-bit constant needs the Int8, Int16 or Float16 capability");
  }
}

function checkOperandsAreConstant(instruction: Instruction): void {
  const { module } = instruction;
  for (let i = instruction.firstReference; i < instruction.endReference; i++) {
    const part = module.definition(module.references[i]);
    const isUndefined = part.op === Op.Undef || part.op === Op.PoisonKHR;
    if (isUndefined || hasTrait(part, Trait.Constant) || !module.isShader) continue;
    if (part.declared.form === Form.CooperativeMatrix) continue; // Its length is a constant.
    reject(instruction, `${part} is not a constant`);
  }
}

function checkOperandsAreFixed(instruction: Instruction): void {
  for (let i = 0; i < instruction.length; i++) {
    const part = instruction.operand(i);
    if (part.op < Op.SpecConstantTrue || part.op > Op.SpecConstantOp) continue;
    reject(instruction, `${part} can be specialized, so this must be an OpSpecConstantComposite`);
  }
}

function checkComposite(instruction: Instruction): void {
  const { op } = instruction;
  checkOperandsAreConstant(instruction);
  // Only with a target: the reader understands such a composite, and so has no need to refuse it.
  if (op === Op.ConstantComposite && instruction.module.isVulkan)
    checkOperandsAreFixed(instruction);
  checkComputable(instruction);
  const isListed = op === Op.ConstantComposite || op === Op.SpecConstantComposite;
  if (isListed) checkConstituents(instruction);
  else checkReplicate(instruction);
}

function checkNull(instruction: Instruction): void {
  const { type } = instruction;
  const hasNoNull = Holds.RuntimeArray | Holds.Opaque | Holds.PhysicalPointer;
  if (type.op === Op.TypeVoid || (type.holds & hasNoNull && type.op !== Op.TypeTensorARM)) {
    rejectResult(instruction, "one that has a null value");
  }
  checkComputable(instruction);
}

function checkOperation(instruction: Instruction): void {
  const { module } = instruction;
  const op: Op = instruction.word(0);
  if (!isAmong(op, SHADER_OPERATIONS)) {
    const subject = `${opName({ op })} as a specialization constant`;
    if (!isAmong(op, KERNEL_OPERATIONS)) reject(instruction, `there is no ${subject}`);
    requireCapability(instruction, subject, Capability.Kernel);
  }
  if (op === Op.UConvert && module.version < SpirvVersion.V1_4 && module.isShader) {
    if (!module.extensions.has("SPV_AMD_gpu_shader_int16")) {
      reject(instruction, "OpUConvert as a specialization constant needs SPIR-V 1.4");
    }
  }
  checkOperandsAreConstant(instruction);
}

function checkSizeOf(instruction: Instruction): void {
  const operand = instruction.operand(0);
  if (!(operand.declared.holds & Holds.Opaque))
    reject(instruction, `${operand} is not a descriptor type`);
}

export const CONSTANT_RULES: Rules = [
  [checkSizeOf, Op.ConstantSizeOfEXT],
  [checkLiteral, Op.Constant, Op.SpecConstant],
  [
    checkComposite,
    Op.ConstantComposite,
    Op.SpecConstantComposite,
    Op.ConstantCompositeReplicateEXT,
    Op.SpecConstantCompositeReplicateEXT,
  ],
  [checkNull, Op.ConstantNull],
  [checkOperation, Op.SpecConstantOp],
];
