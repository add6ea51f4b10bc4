import {
  Capability,
  Dim,
  ImageFormat,
  Op,
  OperandKind,
  StorageClass,
} from "../../grammar/enums.generated.js";
import { requireCapability } from "../capabilities.js";
import { allowOnlyIn, Models, needsDerivatives } from "../models.js";
import type { Instruction } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { expectShape } from "../shapes.js";
import { Form, Kind, type Type } from "../type.js";
import {
  nameOf,
  opName,
  reject,
  rejectInVulkan,
  rejectOperand,
  rejectResult,
} from "../violation.js";
import { Access, describeImage, type Image } from "./image-access.js";
import { checkImageOperands } from "./image-operands.js";
import type { Rules } from "./rules.js";
import { ImageWord } from "./types.js";

const ACCESSES: Readonly<Partial<Record<Op, Access>>> = {
  [Op.ImageSampleImplicitLod]: Access.ImplicitLod,
  [Op.ImageSampleExplicitLod]: Access.ExplicitLod,
  [Op.ImageSampleDrefImplicitLod]: Access.ImplicitLod | Access.Dref,
  [Op.ImageSampleDrefExplicitLod]: Access.ExplicitLod | Access.Dref,
  [Op.ImageSampleProjImplicitLod]: Access.ImplicitLod | Access.Proj,
  [Op.ImageSampleProjExplicitLod]: Access.ExplicitLod | Access.Proj,
  [Op.ImageSampleProjDrefImplicitLod]: Access.ImplicitLod | Access.Proj | Access.Dref,
  [Op.ImageSampleProjDrefExplicitLod]: Access.ExplicitLod | Access.Proj | Access.Dref,
  [Op.ImageFetch]: Access.Fetch,
  [Op.ImageGather]: Access.Gather,
  [Op.ImageDrefGather]: Access.Gather | Access.Dref,
  [Op.ImageRead]: Access.Read,
  [Op.ImageWrite]: Access.Write,
  [Op.ImageSparseSampleImplicitLod]: Access.Sparse | Access.ImplicitLod,
  [Op.ImageSparseSampleExplicitLod]: Access.Sparse | Access.ExplicitLod,
  [Op.ImageSparseSampleDrefImplicitLod]: Access.Sparse | Access.ImplicitLod | Access.Dref,
  [Op.ImageSparseSampleDrefExplicitLod]: Access.Sparse | Access.ExplicitLod | Access.Dref,
  [Op.ImageSparseFetch]: Access.Sparse | Access.Fetch,
  [Op.ImageSparseGather]: Access.Sparse | Access.Gather,
  [Op.ImageSparseDrefGather]: Access.Sparse | Access.Gather | Access.Dref,
  [Op.ImageSparseRead]: Access.Sparse | Access.Read,
};

export const takesSampledImage = ({ op }: Instruction): boolean =>
  ((ACCESSES[op] ?? 0) & Access.Filtered) !== 0;

const STORAGE_DIMS: Readonly<Partial<Record<Dim, Capability>>> = {
  [Dim.Dim1D]: Capability.Image1D,
  [Dim.Rect]: Capability.ImageRect,
  [Dim.Buffer]: Capability.ImageBuffer,
};

const ATOMIC_FORMATS: readonly ImageFormat[] = [
  ImageFormat.R32f,
  ImageFormat.R32i,
  ImageFormat.R32ui,
  ImageFormat.R64i,
  ImageFormat.R64ui,
];

function rejectImage(instruction: Instruction, what: string): never {
  reject(instruction, `${opName(instruction)} cannot take ${what} image`);
}

function rejectDim(instruction: Instruction, { dim }: Image): never {
  rejectImage(instruction, `a ${nameOf(OperandKind.Dim, dim)}`);
}

function texelType(instruction: Instruction, access: Access): Type {
  const { type } = instruction;
  if (access & Access.Write) return instruction.typeOf(2);
  if (!(access & Access.Sparse)) return type;
  if (type.op !== Op.TypeStruct || type.count !== 2 || !type.members[0].isScalar(Kind.Int)) {
    rejectResult(instruction, "a struct of an integer and a texel");
  }
  return type.members[1];
}

function checkTexel(instruction: Instruction, access: Access, image: Image): void {
  const texel = texelType(instruction, access);
  const isComparison = access & Access.Dref && access & Access.Sample;
  const isAnySize = access & (instruction.module.isVulkan ? Access.Write : Access.Storage);
  const count = isComparison ? 1 : isAnySize ? texel.count : 4;
  if (!texel.isScalarOrVector(Kind.Number) || texel.count !== count) {
    const expected = isComparison ? "a scalar" : isAnySize ? "a scalar or vector" : "a vector of 4";
    reject(instruction, `the texel must be ${expected} of numbers, not ${texel}`);
  }
  if (texel.scalar !== image.texel && (image.texel.op !== Op.TypeVoid || access & Access.Dref)) {
    reject(instruction, `the image holds ${image.texel}, so its texel cannot be ${texel}`);
  }
}

function checkCoordinate(instruction: Instruction, shape: string, needed: number): void {
  expectShape(instruction, 1, "coordinate", shape);
  if (instruction.typeOf(1).count < needed) {
    rejectOperand(instruction, 1, "coordinate", `of at least ${needed} components`);
  }
}

function checkFiltered(instruction: Instruction, access: Access, image: Image): void {
  const { dim } = image;
  const { isVulkan } = instruction.module;
  if (image.isMultisampled) rejectImage(instruction, "a multisampled");
  if (access & Access.Proj) {
    if (dim > Dim.Rect || dim === Dim.Cube) rejectDim(instruction, image);
    if (image.layers) rejectImage(instruction, "an arrayed");
  }
  if (access & Access.Gather && dim !== Dim.Dim2D && dim !== Dim.Cube && dim !== Dim.Rect) {
    rejectDim(instruction, image);
  }
  if (access & Access.Dref) {
    expectShape(instruction, 2, "depth reference", "float32");
    if (isVulkan && dim === Dim.Dim3D) {
      rejectInVulkan(instruction, "OpImage-04777", "a 3D image has no depth comparison");
    }
  } else if (access & Access.Gather) {
    expectShape(instruction, 2, "component", "int32");
    if (isVulkan && !hasTrait(instruction.operand(2), Trait.Constant)) {
      rejectInVulkan(instruction, "OpImageGather-04664", "the component must be a constant");
    }
  }
  if (access & Access.ImplicitLod) needsDerivatives(instruction);
}

const isOrigin = (coordinate: Instruction): boolean =>
  coordinate.op === Op.ConstantNull ||
  (coordinate.op === Op.ConstantComposite &&
    coordinate.operand(0).integer === 0 &&
    coordinate.operand(1).integer === 0);

function checkStorage(instruction: Instruction, access: Access, image: Image): void {
  const { dim } = image;
  if (image.sampled === 1) rejectImage(instruction, "a sampled");
  if (dim === Dim.TileImageDataEXT) rejectDim(instruction, image);
  if (dim === Dim.SubpassData) {
    if (access !== Access.Read) rejectDim(instruction, image);
    if (instruction.module.hasShaderRules && !isOrigin(instruction.operand(1))) {
      rejectInVulkan(
        instruction,
        "SubpassData-04660",
        "a subpass input is read at the constant (0, 0)",
      );
    }
    return allowOnlyIn(instruction, Models.Fragment, "a subpass input");
  }
  if (image.sampled === 2) {
    const needed = dim === Dim.Cube && image.layers ? Capability.ImageCubeArray : STORAGE_DIMS[dim];
    if (needed) requireCapability(instruction, "this storage image", needed);
    if (image.isMultisampled && image.layers) {
      requireCapability(instruction, "this storage image", Capability.ImageMSArray);
    }
  }
  if (image.format === ImageFormat.Unknown && instruction.module.isVulkan) {
    const needed =
      access & Access.Read
        ? Capability.StorageImageReadWithoutFormat
        : Capability.StorageImageWriteWithoutFormat;
    requireCapability(instruction, "a storage image without a format", needed);
  }
}

function checkAccess(instruction: Instruction): void {
  const access = ACCESSES[instruction.op] as Access;
  const isFiltered = (access & Access.Filtered) !== 0;
  const type = instruction.typeOf(0);
  if (type.op !== (isFiltered ? Op.TypeSampledImage : Op.TypeImage)) {
    rejectOperand(instruction, 0, "first operand", isFiltered ? "a sampled image" : "an image");
  }
  const image = describeImage(type);
  checkTexel(instruction, access, image);
  if (isFiltered) checkFiltered(instruction, access, image);
  else if (access & Access.Storage) checkStorage(instruction, access, image);
  else if (image.dim === Dim.Cube) rejectDim(instruction, image);
  else if (image.sampled !== 1) rejectImage(instruction, "a storage");

  const mayBeEither =
    access === Access.Write || (access === Access.ExplicitLod && !instruction.module.isShader);
  const shape = mayBeEither ? "number32*" : isFiltered ? "float32*" : "int32*";
  // A storage cube's third component counts faces and layers together.
  const layers = access & Access.Storage && image.dim === Dim.Cube ? 0 : image.layers;
  checkCoordinate(instruction, shape, image.axes + layers + (access & Access.Proj ? 1 : 0));
  const mask = access & (Access.Dref | Access.Gather | Access.Write) ? 3 : 2;
  checkImageOperands(instruction, mask, access, image);
}

const COMBINED_WORDS: readonly number[] = [
  0,
  ImageWord.Dim,
  ImageWord.Arrayed,
  ImageWord.Multisampled,
  ImageWord.Sampled,
  ImageWord.Format,
];

function checkSampledImage(instruction: Instruction): void {
  const given = instruction.typeOf(0).declaration;
  const combined = instruction.type.element.declaration;
  if (COMBINED_WORDS.some((index) => given.word(index) !== combined.word(index))) {
    rejectOperand(instruction, 0, "image", `of type ${combined}, or differ from it only in Depth`);
  }
}

function checkSizeQuery(instruction: Instruction, image: Image): void {
  const count = (image.dim === Dim.Cube ? 2 : image.axes) + image.layers;
  if (instruction.type.count !== count) rejectResult(instruction, `of ${count} components`);
}

/** The queries that make sense only for an image with levels of detail. */
function checkLevelQuery(instruction: Instruction): void {
  const { op, module } = instruction;
  const image = describeImage(instruction.typeOf(0));
  if (!image.hasLevels) rejectDim(instruction, image);
  if (module.isVulkan && image.sampled !== 1) {
    rejectInVulkan(instruction, "OpImageQuerySizeLod-04659", "a storage image has no levels");
  }
  if (op === Op.ImageQuerySizeLod) {
    if (image.isMultisampled) rejectImage(instruction, "a multisampled");
    checkSizeQuery(instruction, image);
  } else if (op === Op.ImageQueryLod) {
    checkCoordinate(instruction, module.isShader ? "float32*" : "number32*", image.axes);
    needsDerivatives(instruction);
  }
}

function checkQuerySize(instruction: Instruction): void {
  const image = describeImage(instruction.typeOf(0));
  if (image.dim > Dim.Buffer) rejectDim(instruction, image);
  if (image.hasLevels && image.sampled === 1 && !image.isMultisampled) {
    reject(instruction, "this image has levels, so its size comes from OpImageQuerySizeLod");
  }
  checkSizeQuery(instruction, image);
}

function checkQuerySamples(instruction: Instruction): void {
  const image = describeImage(instruction.typeOf(0));
  if (image.dim !== Dim.Dim2D) rejectDim(instruction, image);
  if (!image.isMultisampled) rejectImage(instruction, "a single-sampled");
}

function checkTexelPointer(instruction: Instruction): void {
  const { type, module } = instruction;
  const isTyped = instruction.op === Op.ImageTexelPointer;
  const coordinate = isTyped ? 1 : 2;
  const target = isTyped ? instruction.typeOf(0).element : instruction.operand(0).declared;
  if (target.op !== Op.TypeImage)
    reject(instruction, `${instruction.operand(0)} must lead to an image`);
  const image = describeImage(target);
  const isVector =
    type.element.form === Form.Vector && module.has(Capability.AtomicFloat16VectorNV);
  const pointsToTexel = type.element === image.texel || isVector || type.op !== Op.TypePointer;
  if (type.storage !== StorageClass.Image || !pointsToTexel) {
    rejectResult(instruction, `a pointer to ${image.texel} in Image storage`);
  }
  if (image.dim > Dim.Buffer) rejectDim(instruction, image);
  const count = image.dim === Dim.Cube ? 3 : image.axes + image.layers;
  if (instruction.typeOf(coordinate).count !== count) {
    rejectOperand(instruction, coordinate, "coordinate", `of ${count} components`);
  }
  if (!image.isMultisampled && instruction.operand(coordinate + 1).integer !== 0) {
    reject(instruction, "the sample must be the constant 0, as the image is not multisampled");
  }
  if (module.isVulkan && !isVector && !ATOMIC_FORMATS.includes(image.format)) {
    const message = "an image with atomics has the format R32f, R32i, R32ui, R64i or R64ui";
    rejectInVulkan(instruction, "OpImageTexelPointer-04658", message);
  }
}

export const imageRules = (): Rules => [
  [checkAccess, ...Object.keys(ACCESSES).map(Number)],
  [
    (instruction) => reject(instruction, `${opName(instruction)} is reserved`),
    Op.ImageSparseSampleProjImplicitLod,
    Op.ImageSparseSampleProjExplicitLod,
    Op.ImageSparseSampleProjDrefImplicitLod,
    Op.ImageSparseSampleProjDrefExplicitLod,
  ],
  [checkSampledImage, Op.SampledImage],
  [checkLevelQuery, Op.ImageQuerySizeLod, Op.ImageQueryLod, Op.ImageQueryLevels],
  [checkQuerySize, Op.ImageQuerySize],
  [checkQuerySamples, Op.ImageQuerySamples],
  [checkTexelPointer, Op.ImageTexelPointer, Op.UntypedImageTexelPointerEXT],
];
