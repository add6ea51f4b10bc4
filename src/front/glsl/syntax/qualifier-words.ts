// Every qualifier but `layout`.
import type { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Precision } from "../../shared/tree.js";
import {
  COMPUTE,
  GPU_SHADER_5,
  IMAGES,
  MESH,
  MODERN,
  SAMPLE_INTERPOLATION,
  STORAGE_BUFFERS,
  TESSELLATION,
} from "../language/features.js";
import type { Availability } from "../language/language.js";

export const enum Storage {
  None,
  In,
  Out,
  InOut,
  Attribute,
  Varying,
  Uniform,
  Buffer,
  Shared,
  /** One that its word describes: see `ExchangeStorage`. */
  Exchange,
}

export const enum Mark {
  None = 0,
  Const = 1 << 0,
  Precise = 1 << 1,
  NonUniform = 1 << 2,
  Invariant = 1 << 3,
  Smooth = 1 << 4,
  Flat = 1 << 5,
  NoPerspective = 1 << 6,
  PerVertex = 1 << 7,
  Centroid = 1 << 8,
  Sample = 1 << 9,
  Patch = 1 << 10,
  PerPrimitive = 1 << 11,
  PerView = 1 << 12,
  /** The shader interpolates it by itself. */
  Explicit = 1 << 13,
  SubgroupUniform = 1 << 14,
  /** These can also stand around an expression. */
  Uniformity = NonUniform | SubgroupUniform,
  Interpolation = Smooth | Flat | NoPerspective | PerVertex | Explicit,
  Auxiliary = Centroid | Sample | Patch,
  /** What only a stage's inputs and outputs can have. */
  Varying = Invariant | Interpolation | Auxiliary | PerPrimitive | PerView,
}

/** The order that older versions want qualifiers in. */
export const enum Rank {
  Anywhere,
  Precise,
  Invariant,
  Interpolation,
  Layout,
  Auxiliary,
  Storage,
  Precision,
}

/** Memory through which shaders pass data to one another, such as a ray's payload. */
export interface ExchangeStorage {
  readonly storage: StorageClass;
  readonly stages: Availability;
  /** The one stage that writes it, for the next to read. Without one it can have a location. */
  readonly writers?: Availability;
  /** Whether a shader can have only one. */
  readonly isSingle?: boolean;
  readonly holdsHandles?: boolean;
}

export interface QualifierWord {
  readonly name: string;
  readonly availability: Availability;
  readonly rank: Rank;
  readonly storage: Storage;
  readonly mark: Mark;
  readonly access: Access;
  readonly precision: Precision;
  readonly exchange: ExchangeStorage | undefined;
}

const MEMORY = `${IMAGES} ARB_shader_storage_buffer_object`;
const MEMORY_MODEL = "KHR_memory_scope_semantics";

export const qualifierWord = (
  name: string,
  availability: Availability,
  effect: Partial<QualifierWord> = {},
): QualifierWord => ({
  name,
  availability,
  rank: Rank.Anywhere,
  storage: effect.exchange ? Storage.Exchange : Storage.None,
  mark: Mark.None,
  access: Access.None,
  precision: Precision.None,
  exchange: undefined,
  ...effect,
});

export function qualifierWords(): QualifierWord[] {
  const storage = (name: string, value: Storage, availability = ""): QualifierWord =>
    qualifierWord(name, availability, { rank: Rank.Storage, storage: value });
  const mark = (name: string, value: Mark, rank: Rank, availability = ""): QualifierWord =>
    qualifierWord(name, availability, { rank, mark: value });
  const memory = (name: string, access: Access, availability: Availability): QualifierWord =>
    qualifierWord(name, availability, { access });
  const precision = (name: string, value: Precision): QualifierWord =>
    qualifierWord(name, "130 100es NV_desktop_lowp_mediump", {
      rank: Rank.Precision,
      precision: value,
    });

  return [
    storage("in", Storage.In),
    storage("out", Storage.Out),
    storage("inout", Storage.InOut),
    storage("attribute", Storage.Attribute, "110 100es..100es"),
    storage("varying", Storage.Varying, "110 100es..100es"),
    storage("uniform", Storage.Uniform),
    storage("buffer", Storage.Buffer, STORAGE_BUFFERS),
    storage("shared", Storage.Shared, `${COMPUTE} ${MESH}`),

    mark("const", Mark.Const, Rank.Auxiliary),
    mark("precise", Mark.Precise, Rank.Precise, GPU_SHADER_5),
    mark("nonuniformEXT", Mark.NonUniform, Rank.Anywhere, "EXT_nonuniform_qualifier"),
    mark("invariant", Mark.Invariant, Rank.Invariant, "120 100es"),
    mark("smooth", Mark.Smooth, Rank.Interpolation, MODERN),
    mark("flat", Mark.Flat, Rank.Interpolation, MODERN),
    mark(
      "noperspective",
      Mark.NoPerspective,
      Rank.Interpolation,
      "130 NV_shader_noperspective_interpolation",
    ),
    mark("centroid", Mark.Centroid, Rank.Auxiliary, "120 300es"),
    mark("sample", Mark.Sample, Rank.Auxiliary, SAMPLE_INTERPOLATION),
    mark("patch", Mark.Patch, Rank.Auxiliary, TESSELLATION),

    memory("readonly", Access.ReadOnly, MEMORY),
    memory("writeonly", Access.WriteOnly, MEMORY),
    memory("restrict", Access.Restrict, MEMORY),
    memory("volatile", Access.Volatile, MEMORY),
    memory("coherent", Access.QueueFamilyCoherent, MEMORY),
    memory("devicecoherent", Access.DeviceCoherent, MEMORY_MODEL),
    memory("queuefamilycoherent", Access.QueueFamilyCoherent, MEMORY_MODEL),
    memory("workgroupcoherent", Access.WorkgroupCoherent, MEMORY_MODEL),
    memory("subgroupcoherent", Access.SubgroupCoherent, MEMORY_MODEL),
    memory("nonprivate", Access.NonPrivate, MEMORY_MODEL),
    memory("nontemporal", Access.Nontemporal, "EXT_nontemporal_keyword"),

    precision("lowp", Precision.Low),
    precision("mediump", Precision.Medium),
    precision("highp", Precision.High),
  ];
}
