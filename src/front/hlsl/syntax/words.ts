// What the parser knows of a spelling. HLSL cannot be parsed without knowing which names are types.
import { lazy } from "../../../base/lazy.js";
import { NameTable } from "../../../base/name-table.js";
import { Modifier } from "./ast.js";
import { type NumericName, numericNames } from "./numeric-names.js";
import { OBJECT_KINDS } from "./objects.js";

export const enum WordClass {
  /** Of a token that is no identifier. */
  None = 0,
  /** Any other name. */
  Plain = 1 << 0,
  Type = 1 << 1,
  Template = 1 << 2,
  Reserved = 1 << 3,
  Modifier = 1 << 4,
  Namespace = 1 << 5,
}

/** The words that the parser looks for. Not all of them are reserved. */
export const enum Keyword {
  None,
  Break,
  Case,
  CBuffer,
  Continue,
  Default,
  Discard,
  Do,
  Else,
  False,
  For,
  Goto,
  If,
  Namespace,
  Operator,
  Return,
  SizeOf,
  Switch,
  TBuffer,
  Template,
  True,
  Using,
  While,
  // These start a type.
  Struct,
  Class,
  Enum,
  Interface,
  DeclType,
  TypeName,
  Union,

  // These are names elsewhere.
  Access,
  Effect,
  Layout,
  PackOffset,
  Pragma,
  Register,
  SamplerState,
  StaticAssert,
  StaticCast,
  Subobject,
  Void,
}

/** In the order of `Keyword`. */
const RESERVED = `break case cbuffer continue default discard do else false for goto if namespace
  operator return sizeof switch tbuffer template true using while
  struct class enum interface __decltype typename union`;

/** Declarations that only the effects framework reads. */
const EFFECTS = `technique technique10 technique11 fxgroup BlendState DepthStencilState
  RasterizerState PixelShader VertexShader GeometryShader HullShader DomainShader ComputeShader
  DepthStencilView RenderTargetView`;

/** Declarations that only Direct3D's ray tracing pipelines read. */
const SUBOBJECTS = `StateObjectConfig GlobalRootSignature LocalRootSignature
  SubobjectToExportsAssociation RaytracingShaderConfig RaytracingPipelineConfig
  RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup`;

const UNRESERVED: readonly (readonly [names: string, WordClass, Keyword?])[] = [
  ["public private protected", WordClass.Plain, Keyword.Access],
  [EFFECTS, WordClass.Plain, Keyword.Effect],
  [SUBOBJECTS, WordClass.Plain, Keyword.Subobject],
  ["layout", WordClass.Plain, Keyword.Layout],
  ["packoffset", WordClass.Plain, Keyword.PackOffset],
  ["_Pragma", WordClass.Plain, Keyword.Pragma],
  ["register", WordClass.Reserved, Keyword.Register],
  ["sampler_state", WordClass.Plain, Keyword.SamplerState],
  ["static_assert _Static_assert", WordClass.Plain, Keyword.StaticAssert],
  ["static_cast", WordClass.Plain | WordClass.Template, Keyword.StaticCast],
  [
    "RawBufferLoad RawBufferStore static_pointer_cast reinterpret_pointer_cast",
    WordClass.Plain | WordClass.Template,
  ],
  [
    `BufferPointer SampledTexture2D SpirvType SpirvOpaqueType Literal integral_constant
    ext_type ext_result_id`,
    WordClass.Type | WordClass.Template,
  ],
  ["void", WordClass.Type, Keyword.Void],
  ["auto string RayDesc BuiltInTriangleIntersectionAttributes", WordClass.Type],
  ["vector matrix FeedbackTexture2D FeedbackTexture2DArray", WordClass.Type | WordClass.Template],
];

/** Reserved. Those without an effect map to `None`. */
const MODIFIERS: Record<string, Modifier> = {
  const: Modifier.Const,
  static: Modifier.Static,
  uniform: Modifier.Uniform,
  groupshared: Modifier.GroupShared,
  typedef: Modifier.Typedef,
  unsigned: Modifier.Unsigned,
  row_major: Modifier.RowMajor,
  column_major: Modifier.ColumnMajor,
  in: Modifier.In,
  out: Modifier.Out,
  inout: Modifier.In | Modifier.Out,
  nointerpolation: Modifier.NoInterpolation,
  noperspective: Modifier.NoPerspective,
  extern: Modifier.None,
  inline: Modifier.None,
  export: Modifier.Export,
  volatile: Modifier.None,
  snorm: Modifier.None,
  unorm: Modifier.None,
};

/** Modifiers only in front of a type, and names elsewhere. */
const CONTEXTUAL_MODIFIERS: Record<string, Modifier> = {
  precise: Modifier.Precise,
  globallycoherent: Modifier.Coherent,
  reordercoherent: Modifier.Coherent,
  centroid: Modifier.Centroid,
  sample: Modifier.Sample,
  point: Modifier.Point,
  line: Modifier.Line,
  triangle: Modifier.Triangle,
  lineadj: Modifier.LineAdjacency,
  triangleadj: Modifier.TriangleAdjacency,
  vertices: Modifier.Vertices,
  indices: Modifier.Indices,
  primitives: Modifier.Primitives,
  payload: Modifier.Payload,
  linear: Modifier.None,
  center: Modifier.None,
  shared: Modifier.None,
};

/** A file has one for each of its spellings. */
export interface Word {
  readonly text: string;
  /** All that it has been declared as, in any scope. Most words are only ever plain. */
  wordClass: WordClass;
  /** What it is where nothing hides it. */
  readonly builtInClass: WordClass;
  readonly keyword: Keyword;
  readonly modifier: Modifier;
  /** The built-in type that it names, until the file declares the name itself. */
  numeric: NumericName | undefined;
}

export function newWord(
  text: string,
  wordClass: WordClass,
  keyword = Keyword.None,
  modifier = Modifier.None,
  numeric?: NumericName,
): Word {
  return { text, wordClass, builtInClass: wordClass, keyword, modifier, numeric };
}

export const vocabulary = lazy(() => {
  const words = new NameTable<Word>();
  function add(text: string, wordClass: WordClass, keyword?: Keyword, modifier?: Modifier): void {
    words.add(text, newWord(text, wordClass, keyword, modifier, numericNames().get(text)));
  }
  RESERVED.split(/\s+/).forEach((text, i) => add(text, WordClass.Reserved, Keyword.Break + i));
  for (const [names, wordClass, keyword] of UNRESERVED) {
    for (const text of names.split(/\s+/)) add(text, wordClass, keyword);
  }
  for (const [text, modifier] of Object.entries(MODIFIERS)) {
    add(text, WordClass.Reserved | WordClass.Modifier, Keyword.None, modifier);
  }
  for (const [text, modifier] of Object.entries(CONTEXTUAL_MODIFIERS)) {
    add(text, WordClass.Plain | WordClass.Modifier, Keyword.None, modifier);
  }
  for (const text of OBJECT_KINDS().keys()) add(text, WordClass.Type | WordClass.Template);
  for (const text of numericNames().keys()) add(text, WordClass.Type);
  return words;
});

/** An identifier, before the file has declared anything. */
export function identifierWord(text: string): Word {
  const known = vocabulary().get(text);
  if (!known) return newWord(text, WordClass.Plain);
  return newWord(known.text, known.wordClass, known.keyword, known.modifier, known.numeric);
}
