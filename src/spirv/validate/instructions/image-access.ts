// What the instructions that read and write texels have in common.
import { Dim, Op } from "../../grammar/enums.generated.js";
import type { Type } from "../type.js";
import { ImageWord } from "./types.js";

export const enum Access {
  ImplicitLod = 1 << 0,
  ExplicitLod = 1 << 1,
  Gather = 1 << 2,
  Fetch = 1 << 3,
  Read = 1 << 4,
  Write = 1 << 5,
  Dref = 1 << 6,
  Proj = 1 << 7,
  Sparse = 1 << 8,
  Sample = ImplicitLod | ExplicitLod,
  /** Those that take a sampled image. */
  Filtered = Sample | Gather,
  Storage = Read | Write,
}

export interface Image {
  readonly texel: Type;
  readonly dim: Dim;
  /** 1 or 0: the layer's share of a coordinate. */
  readonly layers: number;
  readonly isMultisampled: boolean;
  /** 1 for a sampled image, 2 for a storage image, 0 if only the run tells. */
  readonly sampled: number;
  readonly format: number;
  /** The components of a coordinate within one layer. */
  readonly axes: number;
  readonly hasLevels: boolean;
}

/** Of an image type or a sampled image type. */
export function describeImage(type: Type): Image {
  const { declaration, element } = type.op === Op.TypeSampledImage ? type.element : type;
  const dim: Dim = declaration.word(ImageWord.Dim);
  const isLinear = dim === Dim.Dim1D || dim === Dim.Buffer;
  return {
    texel: element,
    dim,
    layers: declaration.word(ImageWord.Arrayed),
    isMultisampled: declaration.word(ImageWord.Multisampled) === 1,
    sampled: declaration.word(ImageWord.Sampled),
    format: declaration.word(ImageWord.Format),
    axes: isLinear ? 1 : dim === Dim.Dim3D || dim === Dim.Cube ? 3 : 2,
    hasLevels: dim <= Dim.Cube,
  };
}
