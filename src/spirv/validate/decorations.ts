// Gathers decorations onto their targets, and checks that each is on the right sort of thing.
import { lazy } from "../../base/lazy.js";
import { appended } from "../../base/lists.js";
import { ValueTable } from "../binary/value-table.js";
import {
  BuiltIn,
  Decoration,
  FPRoundingMode,
  MemoryModel,
  Op,
  OperandKind,
  StorageClass,
} from "../grammar/enums.generated.js";
import { enumerantTable } from "../grammar/grammar.js";
import { SpirvVersion } from "../version.js";
import { checkMemberIndex } from "./instructions/debug.js";
import { isImported } from "./instructions/functions.js";
import { checkExecutionScope } from "./instructions/synchronization.js";
import { hasBuiltInMembers, ImageWord, isBlock } from "./instructions/types.js";
import {
  dataTypeOf,
  isHeap,
  isInterfaceStorage,
  isInvocationStorage,
  storageName,
} from "./instructions/variables.js";
import {
  type AppliedDecoration,
  type Decorations,
  findDecoration,
  type Instruction,
  type Module,
  UNDECORATED,
} from "./module.js";
import { hasTrait, Trait } from "./opcodes.js";
import { expectShape } from "./shapes.js";
import { Holds, Kind } from "./type.js";
import { either, eitherOf, nameOf, opName, reject, rejectInVulkan } from "./violation.js";

const enum Target {
  Member = 1 << 0,
  Variable = 1 << 1,
  /** A variable, or a parameter that points to one. */
  Object = 1 << 2,
  Struct = 1 << 3,
  Strided = 1 << 4,
  ScalarSpecConstant = 1 << 5,
  Constant = 1 << 6,
  Value = 1 << 7,
  Wrapping = 1 << 8,
  Conversion = 1 << 9,
  Whole = 1 << 10,
}

const TARGET_NAMES = [
  "a struct member",
  "a variable",
  "a variable or a pointer parameter",
  "a struct type",
  "an array or pointer type",
  "a scalar specialization constant",
  "a constant",
  "a value",
  "integer arithmetic",
  "an OpFConvert",
  "a whole id",
];

interface DecorationRule {
  readonly on: Target;
  /** Vulkan's limit on the storage of a decorated variable. */
  readonly storage?: readonly StorageClass[];
}

const INTERFACE = [StorageClass.Input, StorageClass.Output];
const WHOLE: DecorationRule = { on: Target.Whole };
const QUALIFIER: DecorationRule = { on: Target.Object | Target.Member };
const INTERPOLATION: DecorationRule = { on: Target.Object | Target.Member, storage: INTERFACE };
const LOCATED = [
  ...INTERFACE,
  StorageClass.RayPayloadKHR,
  StorageClass.IncomingRayPayloadKHR,
  StorageClass.HitAttributeKHR,
  StorageClass.HitObjectAttributeNV,
  StorageClass.HitObjectAttributeEXT,
  StorageClass.CallableDataKHR,
  StorageClass.IncomingCallableDataKHR,
  StorageClass.ShaderRecordBufferKHR,
  StorageClass.TileImageEXT,
];
const DESCRIPTOR: DecorationRule = {
  on: Target.Variable,
  storage: [
    StorageClass.UniformConstant,
    StorageClass.Uniform,
    StorageClass.StorageBuffer,
    StorageClass.TileAttachmentQCOM,
  ],
};

/** A decoration that is not listed may go anywhere. */
const RULES: Readonly<Partial<Record<Decoration, DecorationRule>>> = {
  [Decoration.RelaxedPrecision]: { on: Target.Value | Target.Member },
  [Decoration.SpecId]: { on: Target.ScalarSpecConstant },
  [Decoration.Block]: { on: Target.Struct },
  [Decoration.BufferBlock]: { on: Target.Struct },
  [Decoration.GLSLShared]: { on: Target.Struct },
  [Decoration.GLSLPacked]: { on: Target.Struct },
  [Decoration.CPacked]: { on: Target.Struct },
  [Decoration.RowMajor]: { on: Target.Member },
  [Decoration.ColMajor]: { on: Target.Member },
  [Decoration.MatrixStride]: { on: Target.Member },
  [Decoration.ArrayStride]: { on: Target.Strided },
  [Decoration.BuiltIn]: { on: Target.Variable | Target.Member | Target.Constant },
  [Decoration.NoPerspective]: INTERPOLATION,
  [Decoration.Flat]: INTERPOLATION,
  [Decoration.Centroid]: INTERPOLATION,
  [Decoration.Sample]: INTERPOLATION,
  [Decoration.Invariant]: { on: Target.Variable | Target.Member, storage: INTERFACE },
  [Decoration.Patch]: QUALIFIER,
  [Decoration.Restrict]: QUALIFIER,
  [Decoration.Volatile]: QUALIFIER,
  [Decoration.Coherent]: QUALIFIER,
  [Decoration.NonWritable]: QUALIFIER,
  [Decoration.NonReadable]: QUALIFIER,
  [Decoration.Stream]: QUALIFIER,
  [Decoration.XfbBuffer]: QUALIFIER,
  [Decoration.XfbStride]: QUALIFIER,
  [Decoration.Aliased]: { on: Target.Object },
  [Decoration.RestrictPointer]: { on: Target.Object },
  [Decoration.AliasedPointer]: { on: Target.Object },
  [Decoration.Constant]: { on: Target.Variable },
  [Decoration.Uniform]: { on: Target.Value },
  [Decoration.UniformId]: { on: Target.Value },
  [Decoration.Location]: { on: Target.Variable | Target.Member, storage: LOCATED },
  [Decoration.Component]: { on: Target.Object | Target.Member, storage: LOCATED },
  [Decoration.Index]: { on: Target.Variable, storage: [StorageClass.Output] },
  [Decoration.Binding]: DESCRIPTOR,
  [Decoration.DescriptorSet]: DESCRIPTOR,
  [Decoration.InputAttachmentIndex]: {
    on: Target.Variable,
    storage: [StorageClass.UniformConstant],
  },
  [Decoration.PerVertexKHR]: { on: Target.Variable | Target.Member, storage: [StorageClass.Input] },
  [Decoration.NoSignedWrap]: { on: Target.Wrapping },
  [Decoration.NoUnsignedWrap]: { on: Target.Wrapping },
  [Decoration.FPRoundingMode]: { on: Target.Conversion },
  [Decoration.FPFastMathMode]: { on: Target.Value },
  [Decoration.NoContraction]: WHOLE,
  [Decoration.NonUniform]: WHOLE,
  [Decoration.LinkageAttributes]: WHOLE,
  [Decoration.FuncParamAttr]: WHOLE,
  [Decoration.Alignment]: WHOLE,
  [Decoration.MaxByteOffset]: WHOLE,
  [Decoration.PerPrimitiveEXT]: INTERPOLATION,
  [Decoration.ArrayStrideIdEXT]: { on: Target.Strided },
  [Decoration.OffsetIdEXT]: { on: Target.Member },
};

/** The second may not join the first on one target. */
const RIVALS: Readonly<Partial<Record<Decoration, Decoration>>> = {
  [Decoration.Block]: Decoration.BufferBlock,
  [Decoration.Flat]: Decoration.NoPerspective,
  [Decoration.Centroid]: Decoration.Sample,
  [Decoration.ArrayStride]: Decoration.ArrayStrideIdEXT,
  [Decoration.Offset]: Decoration.OffsetIdEXT,
  [Decoration.RowMajor]: Decoration.ColMajor,
  [Decoration.Restrict]: Decoration.Aliased,
  [Decoration.RestrictPointer]: Decoration.AliasedPointer,
  [Decoration.FPFastMathMode]: Decoration.NoContraction,
};

const rulesByKind = lazy(
  () => new ValueTable((kind: Decoration) => ({ rule: RULES[kind], rival: RIVALS[kind] })),
);

const REPEATABLE: readonly Decoration[] = [
  Decoration.UserSemantic,
  Decoration.UserTypeGOOGLE,
  Decoration.FuncParamAttr,
];
const WRAPPING = [Op.IAdd, Op.ISub, Op.IMul, Op.ShiftLeftLogical, Op.SNegate, Op.ExtInst];

const decorationName = (kind: Decoration): string => nameOf(OperandKind.Decoration, kind);

const appliesIds = ({ op }: Instruction): boolean =>
  op === Op.DecorateId || op === Op.MemberDecorateIdEXT;

function joined(list: Decorations, added: AppliedDecoration, target: Instruction): Decorations {
  const earlier = findDecoration(list, added.kind);
  if (!earlier) return appended(list, added);
  const isFromGroup = earlier.source.word(0) !== target.id || added.source.word(0) !== target.id;
  if (REPEATABLE.includes(added.kind) || (isFromGroup && earlier.value === added.value))
    return list;
  return reject(added.source, `${target} already has the decoration ${decorationName(added.kind)}`);
}

/** `member` is undefined for the target as a whole. */
function apply(at: Instruction, id: number, member: number | undefined, added: Decorations): void {
  const { module } = at;
  const target = module.definition(id);
  if (target.id === 0) reject(at, `%${id} is not defined`);
  if (member !== undefined) checkMemberIndex(at, target, member);
  for (const decoration of added) {
    const isFirst = target.decorations.length + target.memberDecorations.length === 0;
    if (isFirst) module.decorated.push(target);
    if (member === undefined) target.decorations = joined(target.decorations, decoration, target);
    else {
      if (target.memberDecorations.length === 0) {
        target.memberDecorations = new Array(target.length).fill(UNDECORATED);
      }
      target.memberDecorations[member] = joined(target.member(member), decoration, target);
    }
  }
}

function applyOwn(source: Instruction, isOnMember: boolean): void {
  const at = isOnMember ? 2 : 1;
  const kind: Decoration = source.word(at);
  const parameter = enumerantTable(OperandKind.Decoration).get(kind)?.operands[0]?.kind;
  const takesIds = parameter === OperandKind.IdRef || parameter === OperandKind.IdScope;
  const appliesText = source.op === Op.DecorateString || source.op === Op.MemberDecorateString;
  if (takesIds !== appliesIds(source) || (appliesText && parameter !== OperandKind.LiteralString)) {
    reject(source, `${opName(source)} cannot apply ${decorationName(kind)}`);
  }
  const member = isOnMember ? source.word(1) : undefined;
  apply(source, source.word(0), member, [{ kind, value: source.word(at + 1), source }]);
}

function applyGroup(source: Instruction, isOnMembers: boolean): void {
  const group = source.operand(0);
  if (group.op !== Op.DecorationGroup) reject(source, `%${source.word(0)} is not a group`);
  for (let i = 1; i < source.length; i += isOnMembers ? 2 : 1) {
    if (source.operand(i).op === Op.DecorationGroup) reject(source, "groups cannot be nested");
    apply(source, source.word(i), isOnMembers ? source.word(i + 1) : undefined, group.decorations);
  }
}

export function gatherDecorations(module: Module): void {
  for (const instruction of module.instructions) {
    switch (instruction.op) {
      case Op.Decorate:
      case Op.DecorateId:
      case Op.DecorateString:
        applyOwn(instruction, false);
        break;
      case Op.MemberDecorate:
      case Op.MemberDecorateString:
      case Op.MemberDecorateIdEXT:
        applyOwn(instruction, true);
        break;
      case Op.GroupDecorate:
      case Op.GroupMemberDecorate:
        applyGroup(instruction, instruction.op === Op.GroupMemberDecorate);
        break;
      default:
        if (instruction.traits & Trait.Type || instruction.routine) return;
    }
  }
}

function sortOf(target: Instruction): Target {
  const { op, declared } = target;
  let sort = Target.Whole;
  if (target.typeId !== 0) sort |= Target.Value;
  if (target.isVariable) return sort | Target.Variable | Target.Object;
  const declaresObject =
    op === Op.FunctionParameter || op === Op.RawAccessChainNV || op === Op.BufferPointerEXT;
  if (declaresObject && target.type.isPointer) sort |= Target.Object;
  if (op === Op.TypeStruct) sort |= Target.Struct;
  if (declared.isArray || declared.isPointer) sort |= Target.Strided;
  if (op >= Op.SpecConstantTrue && op <= Op.SpecConstant) sort |= Target.ScalarSpecConstant;
  if (hasTrait(target, Trait.Constant)) sort |= Target.Constant;
  if (WRAPPING.includes(op) || op === Op.SpecConstantOp) sort |= Target.Wrapping;
  if (op === Op.FConvert || !target.module.isShader) sort |= Target.Conversion;
  return sort;
}

function checkAccessQualifier({ source, kind }: AppliedDecoration, target: Instruction): void {
  const { storage } = target.type;
  const data = dataTypeOf(target).unarrayed;
  // Only with a target: on a handle that can only be read, the reader drops the decoration.
  const isSampled =
    target.module.isVulkan &&
    (data.op === Op.TypeAccelerationStructureKHR ||
      (data.op === Op.TypeImage && data.declaration.word(ImageWord.Sampled) === 1));
  const isAllowed = isInvocationStorage(storage)
    ? kind === Decoration.NonWritable &&
      target.module.version >= SpirvVersion.V1_4 &&
      target.isVariable
    : (storage === StorageClass.Uniform && (isBlock(data) || !target.isVariable)) ||
      storage === StorageClass.StorageBuffer ||
      (data.holds & Holds.Opaque && data.op !== Op.TypeSampler && data.op !== Op.TypeSampledImage);
  if ((isAllowed && !isSampled) || target.type.op !== Op.TypePointer) return;
  reject(
    source,
    `${decorationName(kind)} is for storage images and buffers, and ${target} is neither`,
  );
}

function checkComponent(
  { source, value }: AppliedDecoration,
  target: Instruction,
  member: number,
): void {
  const type = (member < 0 ? dataTypeOf(target) : target.declared.members[member]).unarrayed;
  if (!type.isScalarOrVector(Kind.Number)) {
    rejectInVulkan(source, "Component-10583", "only scalars and vectors can have a Component");
  }
  const size = type.width === 64 ? 2 : 1;
  if (value % size !== 0) {
    rejectInVulkan(source, "Component-04923", "a 64-bit number starts at an even component");
  }
  if (value + size * type.count > 4) {
    rejectInVulkan(source, "Component-04921", `${type} does not fit from component ${value} on`);
  }
}

/** For the strides and offsets that depend on the sizes of descriptors. */
function checkDescriptorLayout({ source, kind }: AppliedDecoration, target: Instruction): void {
  expectShape(source, source.length - 1, "number of bytes", "int32");
  if (!(target.declared.holds & Holds.Opaque)) {
    reject(source, `${decorationName(kind)} is for types with descriptors, and ${target} has none`);
  }
  if (kind === Decoration.ArrayStrideIdEXT && source.operand(2).integer === 0) {
    reject(source, "a stride cannot be 0");
  }
}

/** `member` is -1 for the target as a whole. */
function checkMeaning(decoration: AppliedDecoration, target: Instruction, member: number): void {
  const { source, kind, value } = decoration;
  const { module } = target;
  switch (kind) {
    case Decoration.BuiltIn:
      if (member >= 0 && isHeap(value)) reject(source, "a descriptor heap cannot be a member");
      if (member < 0 && !target.isVariable && value !== BuiltIn.WorkgroupSize) {
        reject(source, "only WorkgroupSize can be a constant");
      }
      if (member < 0 && target.isVariable && value === BuiltIn.WorkgroupSize && module.isShader) {
        reject(source, "WorkgroupSize must be a constant");
      }
      return;
    case Decoration.NonWritable:
    case Decoration.NonReadable:
      if (member < 0) checkAccessQualifier(decoration, target);
      return;
    case Decoration.ArrayStrideIdEXT:
    case Decoration.OffsetIdEXT:
      return checkDescriptorLayout(decoration, target);
    case Decoration.Uniform:
    case Decoration.UniformId:
      if (target.type.op === Op.TypeVoid) reject(source, `${target} has no value to be uniform`);
      if (kind === Decoration.UniformId) checkExecutionScope(source, source.operand(2), false);
      return;
    case Decoration.Coherent:
    case Decoration.Volatile:
      if (module.memoryModel !== MemoryModel.Vulkan) return;
      return reject(source, `the Vulkan memory model has no ${decorationName(kind)} decoration`);
    case Decoration.LinkageAttributes:
      if (!target.isVariable || target.length < 2 || !isImported(target)) return;
      return reject(source, "an imported variable cannot have an initializer");
    case Decoration.Component:
      if (target.isVariable && !isInterfaceStorage(target.type.storage)) {
        reject(source, `Component is for inputs and outputs, and ${target} is neither`);
      }
      if (module.hasShaderRules) checkComponent(decoration, target, member);
  }
}

function checkVulkanMeaning(
  decoration: AppliedDecoration,
  target: Instruction,
  member: number,
): void {
  const { source, kind, value } = decoration;
  if (kind === Decoration.GLSLShared || kind === Decoration.GLSLPacked) {
    rejectInVulkan(source, "GLSLShared-04669", `there is no ${decorationName(kind)} layout`);
  }
  if (kind === Decoration.FPRoundingMode && value > FPRoundingMode.RTZ) {
    rejectInVulkan(source, "FPRoundingMode-04675", "the rounding modes are RTE and RTZ");
  }
  if (kind !== Decoration.Location && kind !== Decoration.Component) return;
  const isBuiltIn =
    member < 0
      ? target.has(Decoration.BuiltIn) || hasBuiltInMembers(dataTypeOf(target))
      : hasBuiltInMembers(target.declared);
  if (isBuiltIn) {
    rejectInVulkan(source, "Location-04915", `a built-in cannot have a ${decorationName(kind)}`);
  }
}

/** For a decoration whose parameters are ids. */
function checkParameters({ source }: AppliedDecoration, target: Instruction): void {
  for (let i = source.op === Op.DecorateId ? 2 : 3; i < source.length; i++) {
    const parameter = source.operand(i);
    if (!parameter.isVariable && !hasTrait(parameter, Trait.Constant)) {
      reject(source, `the parameter ${parameter} must be a constant or a variable`);
    }
    if (parameter.offset >= target.offset) {
      reject(source, `the parameter ${parameter} must be declared before the target, ${target}`);
    }
  }
}

function checkList(list: Decorations, target: Instruction, member: number): void {
  const sort = member < 0 ? sortOf(target) : Target.Member;
  for (const decoration of list) {
    const { source, kind } = decoration;
    const { rule, rival } = rulesByKind().get(kind);
    if (rule && !(rule.on & sort)) {
      const places = either(TARGET_NAMES.filter((_, bit) => rule.on & (1 << bit)));
      const found = member < 0 ? target : `member ${member} of ${target}`;
      reject(source, `${decorationName(kind)} must be on ${places}, not on ${found}`);
    }
    const { storage } = target.type;
    if (rule?.storage && member < 0 && target.module.isVulkan && !rule.storage.includes(storage)) {
      const classes = eitherOf(OperandKind.StorageClass, rule.storage);
      const found = `${target} is in ${storageName(storage)}`;
      reject(source, `in Vulkan, ${decorationName(kind)} is for ${classes} storage, but ${found}`);
    }
    if (rival !== undefined && findDecoration(list, rival)) {
      reject(source, `${decorationName(kind)} cannot go with ${decorationName(rival)}`);
    }
    if (appliesIds(source)) checkParameters(decoration, target);
    if (target.module.isVulkan) checkVulkanMeaning(decoration, target, member);
    checkMeaning(decoration, target, member);
  }
}

export function checkDecorations(target: Instruction): void {
  if (target.op === Op.DecorationGroup) return;
  checkList(target.decorations, target, -1);
  target.memberDecorations.forEach((list, member) => checkList(list, target, member));
}
