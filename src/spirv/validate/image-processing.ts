// The decorations that SPV_QCOM_image_processing and its successor want on textures and samplers.
import { Capability, Decoration, Op, OperandKind } from "../grammar/enums.generated.js";
import { takesSampledImage } from "./instructions/images.js";
import type { Instruction, Module } from "./module.js";
import { nameOf, opName, reject } from "./violation.js";

/** The words that hold sampled images, and the decorations that each of those needs. */
type Demand = readonly [words: readonly number[], marks: readonly Decoration[]];

const BLOCKS: Demand = [[0, 2], [Decoration.BlockMatchTextureQCOM]];
const WINDOWS: Demand = [
  [0, 2],
  [Decoration.BlockMatchTextureQCOM, Decoration.BlockMatchSamplerQCOM],
];

const DEMANDS: Readonly<Partial<Record<Op, Demand>>> = {
  [Op.ImageSampleWeightedQCOM]: [[2], [Decoration.WeightTextureQCOM]],
  [Op.ImageBlockMatchSSDQCOM]: BLOCKS,
  [Op.ImageBlockMatchSADQCOM]: BLOCKS,
  [Op.ImageBlockMatchGatherSSDQCOM]: BLOCKS,
  [Op.ImageBlockMatchGatherSADQCOM]: BLOCKS,
  [Op.ImageBlockMatchWindowSSDQCOM]: WINDOWS,
  [Op.ImageBlockMatchWindowSADQCOM]: WINDOWS,
};

const MARKS: readonly Decoration[] = [
  Decoration.WeightTextureQCOM,
  Decoration.BlockMatchTextureQCOM,
  Decoration.BlockMatchSamplerQCOM,
];

const CAPABILITIES: readonly Capability[] = [
  Capability.TextureSampleWeightedQCOM,
  Capability.TextureBlockMatchQCOM,
  Capability.TextureBlockMatch2QCOM,
];

/** The variable that would bear a decoration, unless the handle came by a way that hides it. */
function bearerOf(sampledImage: Instruction, mark: Decoration): Instruction | undefined {
  const part = mark === Decoration.BlockMatchSamplerQCOM ? 1 : 0;
  const handle = sampledImage.op === Op.SampledImage ? sampledImage.operand(part) : sampledImage;
  const { root } = handle.operand(0);
  return handle.op === Op.Load && root.op === Op.Variable && !root.routine ? root : undefined;
}

function checkMarked(user: Instruction, [words, marks]: Demand): void {
  for (const word of words) {
    for (const mark of marks) {
      const bearer = bearerOf(user.operand(word), mark);
      if (!bearer || bearer.has(mark)) continue;
      reject(user, `${opName(user)} needs ${nameOf(OperandKind.Decoration, mark)} on ${bearer}`);
    }
  }
}

function checkUnmarked(user: Instruction): void {
  const mark = MARKS.find((each) => bearerOf(user.operand(0), each)?.has(each));
  if (mark === undefined) return;
  reject(user, `${opName(user)} cannot use what has ${nameOf(OperandKind.Decoration, mark)}`);
}

export function checkProcessedImages(module: Module): void {
  if (!CAPABILITIES.some((capability) => module.has(capability))) return;
  for (const instruction of module.instructions) {
    const demand = DEMANDS[instruction.op];
    if (demand) checkMarked(instruction, demand);
    else if (takesSampledImage(instruction)) checkUnmarked(instruction);
  }
}
