// The optional operands at the end of an image instruction.
import { Capability, Dim, ImageOperands, OperandKind } from "../../grammar/enums.generated.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { expectShape } from "../shapes.js";
import { Kind } from "../type.js";
import { nameOf, opName, reject, rejectOperand } from "../violation.js";
import { Access, type Image } from "./image-access.js";
import { checkMemoryScope } from "./synchronization.js";

interface OperandRule {
  readonly bit: ImageOperands;
  /** The instructions that may have it. */
  readonly access: Access;
  /** More of them, given a capability. */
  readonly extended?: readonly (readonly [Capability, Access])[];
  /** One for each id. "lod" is a float or an integer, as the coordinate is. */
  readonly shapes: readonly string[];
  /** Whether each id has a component for each axis. */
  readonly isPerAxis?: boolean;
  readonly isConstant?: boolean;
  readonly needsLevels?: boolean;
  readonly excludesCube?: boolean;
}

const ANY = Access.Filtered | Access.Fetch | Access.Storage;

/** In the order of their bits, which is the order of their ids. */
const OPERANDS: readonly OperandRule[] = [
  {
    bit: ImageOperands.Bias,
    access: Access.ImplicitLod,
    extended: [[Capability.ImageGatherBiasLodAMD, Access.Gather]],
    shapes: ["float32"],
    needsLevels: true,
  },
  {
    bit: ImageOperands.Lod,
    access: Access.ExplicitLod | Access.Fetch,
    extended: [
      [Capability.ImageGatherBiasLodAMD, Access.Gather],
      [Capability.ImageReadWriteLodAMD, Access.Storage],
    ],
    shapes: ["lod"],
    needsLevels: true,
  },
  {
    bit: ImageOperands.Grad,
    access: Access.ExplicitLod,
    shapes: ["float32*", "float32*"],
    isPerAxis: true,
  },
  {
    bit: ImageOperands.ConstOffset,
    access: ANY,
    shapes: ["int32*"],
    isPerAxis: true,
    isConstant: true,
    excludesCube: true,
  },
  {
    bit: ImageOperands.Offset,
    access: ANY,
    shapes: ["int32*"],
    isPerAxis: true,
    excludesCube: true,
  },
  {
    bit: ImageOperands.ConstOffsets,
    access: Access.Gather,
    shapes: ["int32x2[4]"],
    isConstant: true,
    excludesCube: true,
  },
  { bit: ImageOperands.Sample, access: Access.Fetch | Access.Storage, shapes: ["int32"] },
  {
    bit: ImageOperands.MinLod,
    access: Access.Sample,
    shapes: ["float32"],
    needsLevels: true,
  },
  { bit: ImageOperands.MakeTexelAvailable, access: Access.Write, shapes: ["scope"] },
  { bit: ImageOperands.MakeTexelVisible, access: Access.Read, shapes: ["scope"] },
  { bit: ImageOperands.Offsets, access: Access.Gather, shapes: ["int32x2[4]"], excludesCube: true },
];

/** At most one of each may be given. */
const EXCLUSIVE: readonly (readonly [number, string])[] = [
  [ImageOperands.Bias | ImageOperands.Lod | ImageOperands.Grad, "Bias, Lod and Grad"],
  [ImageOperands.Lod | ImageOperands.MinLod, "Lod and MinLod"],
  [ImageOperands.SignExtend | ImageOperands.ZeroExtend, "SignExtend and ZeroExtend"],
  [
    ImageOperands.ConstOffset |
      ImageOperands.Offset |
      ImageOperands.ConstOffsets |
      ImageOperands.Offsets,
    "ConstOffset, Offset, ConstOffsets and Offsets",
  ],
];

function checkMask(user: Instruction, mask: number, access: Access, image: Image): void {
  if (image.isMultisampled !== ((mask & ImageOperands.Sample) !== 0)) {
    reject(user, "the Sample operand goes with a multisampled image, always and only");
  }
  if (access & Access.ExplicitLod && !(mask & (ImageOperands.Lod | ImageOperands.Grad))) {
    reject(user, `${opName(user)} needs the Lod or the Grad operand`);
  }
  for (const [bits, names] of EXCLUSIVE) {
    const given = mask & bits;
    if (given & (given - 1)) reject(user, `only one of ${names} can be given`);
  }
  const publishes = mask & (ImageOperands.MakeTexelAvailable | ImageOperands.MakeTexelVisible);
  if (publishes && !(mask & ImageOperands.NonPrivateTexel)) {
    reject(user, "MakeTexelAvailable and MakeTexelVisible need NonPrivateTexel too");
  }
  const isExtended = mask & (ImageOperands.SignExtend | ImageOperands.ZeroExtend);
  if (isExtended && image.texel.kind === Kind.Float) {
    reject(user, "SignExtend and ZeroExtend are for images of integers");
  }
  const isMisplaced =
    mask & ImageOperands.Offset && user.module.isVulkan && !(access & Access.Gather);
  if (isMisplaced && !user.module.allows("allow-offset-texture-operand")) {
    reject(user, "in Vulkan, only a gather can have an Offset that is not a ConstOffset");
  }
}

/** `index` is the word of the mask, which may be absent. */
export function checkImageOperands(
  user: Instruction,
  index: number,
  access: Access,
  image: Image,
): void {
  const mask = user.word(index++);
  checkMask(user, mask, access, image);
  if (mask === 0) return;
  for (const rule of OPERANDS) {
    if (!(mask & rule.bit)) continue;
    const role = `${nameOf(OperandKind.ImageOperands, rule.bit)} operand`;
    const isAllowed =
      access & rule.access ||
      rule.extended?.some(([capability, more]) => access & more && user.module.has(capability));
    if (!isAllowed) reject(user, `${opName(user)} cannot have the ${role}`);
    if (rule.needsLevels && !image.hasLevels) {
      reject(user, `the ${role} needs a 1D, 2D, 3D or Cube image`);
    }
    if (rule.needsLevels && image.isMultisampled) {
      reject(user, `a multisampled image cannot have the ${role}`);
    }
    if (rule.excludesCube && image.dim === Dim.Cube) {
      reject(user, `a Cube image cannot have the ${role}`);
    }
    for (const shape of rule.shapes) {
      const operand = user.operand(index);
      const lod = access & Access.Filtered ? "float32" : "int32";
      if (shape === "scope") checkMemoryScope(user, operand);
      else expectShape(user, index, role, shape === "lod" ? lod : shape);
      if (rule.isPerAxis && operand.type.count !== image.axes) {
        rejectOperand(user, index, role, `of ${image.axes} components`);
      }
      if (rule.isConstant && !hasTrait(operand, Trait.Constant)) {
        reject(user, `the ${role} ${operand} must be a constant`);
      }
      index++;
    }
  }
}
