// The texture functions. A row names its parameters by their roles, and the texture's shape says
// what type each role has, so one row stands for all of a function's dimensions.
import { mapped } from "../../../base/lists.js";
import { axisCount, encodeImageOptions, type ImageOptions, sizeCount } from "../../../ir/images.js";
import {
  COMPARISON_SAMPLER,
  F32,
  I32,
  sampledImageOf,
  SAMPLER,
  type Type,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { loadsUniformly } from "../../../ir/uniformity.js";
import { Dim, Op, Std, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { componentWise, convert, DIVIDE, SUBTRACT } from "../../shared/operators.js";
import type { Expression } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import { converts } from "../types/abstract.js";
import { typeName } from "../types/index.js";
import { type Texture, TextureClass, textureOf } from "../types/textures.js";
import { materialize } from "../values/index.js";
import { type Call, checkRange, type Facts, noOverload, type Row } from "./builtin.js";
import { DERIVATIVE } from "./collective.js";

type Role =
  | "component"
  | "texture"
  | "sampler"
  | "comparer"
  | "coords"
  | "texel"
  | "layer"
  | "mip"
  | "sample"
  | "level"
  | "bias"
  | "reference"
  | "ddx"
  | "ddy"
  | "offset"
  | "value";

type Arguments = Record<Role, Expression>;

/** A call with its arguments by role. Those that it does not have are undefined. */
interface TextureCall extends Arguments {
  readonly tree: TreeBuilder;
  readonly kind: Texture;
}

interface Form {
  readonly classes: TextureClass;
  /** `layer` is there only for arrays, and `offset` is optional. */
  readonly roles: readonly Role[];
  readonly allows: (texture: Texture) => boolean;
}

const isDepth = ({ shape }: Texture): boolean => shape.depth === 1;

/** The types that a role takes, the preferred one first. */
function typesFor(role: Role, texture: Texture, own: Type): Type[] {
  const axes = axisCount(texture.shape);
  switch (role) {
    case "texture":
      return [own];
    case "sampler":
      return [SAMPLER];
    case "comparer":
      return [COMPARISON_SAMPLER];
    case "coords":
    case "ddx":
    case "ddy":
      return [vectorOf(F32, axes)];
    case "texel":
      return [vectorOf(I32, axes), vectorOf(U32, axes)];
    case "offset":
      return [vectorOf(I32, axes)];
    case "value":
      return [vectorOf(texture.image.element, 4)];
    case "level":
      return isDepth(texture) ? [I32, U32] : [F32];
    case "bias":
    case "reference":
      return [F32];
    default:
      return [I32, U32];
  }
}

function rolesFor({ roles }: Form, { shape }: Texture): Role[] {
  const takesOffset = shape.dim === Dim.Dim2D || shape.dim === Dim.Dim3D;
  return roles.filter((role) =>
    role === "layer" ? shape.arrayed : role !== "offset" || takesOffset,
  );
}

/** The forms that take the call's texture, each with that texture. */
function formsFor(
  { args }: Call,
  forms: readonly Form[],
): { roles: Role[]; texture: Texture; type: Type }[] {
  const found = [];
  for (const form of forms) {
    const type = args[form.roles.indexOf("texture")]?.type;
    const texture = textureOf(type);
    if (texture && texture.class & form.classes && form.allows(texture)) {
      found.push({ roles: rolesFor(form, texture), texture, type });
    }
  }
  return found;
}

function match(call: Call, forms: readonly Form[]): TextureCall {
  const { cx, args, position } = call;
  const candidates = formsFor(call, forms);
  for (const { roles, texture, type } of candidates) {
    if (
      args.length !== roles.length &&
      !(args.length === roles.length - 1 && roles.at(-1) === "offset")
    )
      continue;
    const types = mapped(args, (arg, i) =>
      typesFor(roles[i], texture, type).find((to) => converts(arg.type, to)),
    );
    if (types.includes(undefined)) continue;
    const matched = { tree: cx.tree, kind: texture } as TextureCall;
    args.forEach((arg, i) => {
      const role = roles[i];
      const node = materialize(cx, arg, types[i] as Type);
      if (role === "offset") checkRange(call, i, role, -8, 7);
      if (role === "component") checkRange(call, i, role, 0, 3);
      matched[role] = role === "offset" || role === "component" ? cx.tree.folded(node) : node;
    });
    cx.at(position);
    return matched;
  }
  const described = candidates.map(({ roles, texture, type }) =>
    roles
      .map(
        (role) =>
          `${role}${role === "offset" ? "?" : ""}: ${typesFor(role, texture, type).map(typeName).join(" or ")}`,
      )
      .join(", "),
  );
  return noOverload(call, described);
}

/** A coordinate with its layer, as SPIR-V takes them. */
function layered({ tree, layer }: TextureCall, coordinate: Expression): Expression {
  if (!layer) return coordinate;
  const { scalar, count } = coordinate.type;
  return tree.construct(vectorOf(scalar, count + 1), [coordinate, convert(tree, layer, scalar)]);
}

const optionOperands = (tree: TreeBuilder, options: ImageOptions<Expression>): Expression[] =>
  encodeImageOptions(options, (word) => tree.literal(word));

/** `extra` is the operand between the coordinate and the options. */
function sampling(
  call: TextureCall,
  op: Op,
  type: Type,
  extra: Expression | undefined,
  options: ImageOptions<Expression>,
): Expression {
  const { tree, kind, texture, sampler, comparer, coords, offset } = call;
  const combined = tree.operation(Op.SampledImage, sampledImageOf(kind.image), [
    texture,
    sampler ?? comparer,
  ]);
  const operands = [combined, layered(call, coords)];
  if (extra) operands.push(extra);
  options.constOffset = offset;
  return tree.operation(op, type, operands.concat(optionOperands(tree, options)));
}

const texelType = ({ kind }: TextureCall): Type => vectorOf(kind.image.element, 4);

/** SPIR-V gives four components even of a depth texture. */
const narrowed = ({ tree, kind }: TextureCall, texel: Expression): Expression =>
  isDepth(kind) ? tree.part(texel, 0) : texel;

const reordered = ({ tree, kind }: TextureCall, texel: Expression): Expression =>
  kind.isSwizzled ? tree.swizzle(texel, [2, 1, 0, 3]) : texel;

function sample(call: TextureCall): Expression {
  const { tree, bias, level, ddx, ddy } = call;
  const op = level || ddx ? Op.ImageSampleExplicitLod : Op.ImageSampleImplicitLod;
  const options = { bias, lod: level && convert(tree, level, F32), gradientX: ddx, gradientY: ddy };
  return narrowed(call, sampling(call, op, texelType(call), undefined, options));
}

const compare = (call: TextureCall): Expression =>
  sampling(call, Op.ImageSampleDrefImplicitLod, F32, call.reference, {});

const compareAtBase = (call: TextureCall): Expression =>
  sampling(call, Op.ImageSampleDrefExplicitLod, F32, call.reference, {
    lod: call.tree.filled(F32, 0),
  });

const gather = (call: TextureCall): Expression =>
  sampling(call, Op.ImageGather, texelType(call), call.component ?? call.tree.int(0), {});

const gatherCompare = (call: TextureCall): Expression =>
  sampling(call, Op.ImageDrefGather, texelType(call), call.reference, {});

function size({ tree, kind: { shape }, texture, mip }: TextureCall): Expression {
  const type = vectorOf(U32, sizeCount(shape));
  if (shape.storage || shape.multisampled)
    return tree.operation(Op.ImageQuerySize, type, [texture]);
  return tree.operation(Op.ImageQuerySizeLod, type, [texture, mip ?? tree.int(0)]);
}

function dimensions(call: TextureCall): Expression {
  const whole = size(call);
  return call.tree.slice(whole, 0, whole.type.count - Number(call.kind.shape.arrayed));
}

function layerCount(call: TextureCall): Expression {
  const whole = size(call);
  return call.tree.part(whole, whole.type.count - 1);
}

const query =
  (op: Op) =>
  ({ tree, texture }: TextureCall): Expression =>
    tree.operation(op, U32, [texture]);

/** Keeps half a texel away from each edge. */
function sampleClamped(call: TextureCall, { cx }: Call): Expression {
  const { tree, kind, coords } = call;
  const level = tree.filled(F32, 0);
  // WGSL output has no other way to sample an external texture, so it says the same again.
  if (kind.class === TextureClass.External && cx.settings.staysWgsl)
    return sample({ ...call, level });
  const half = componentWise(
    tree,
    DIVIDE,
    tree.filled(coords.type, 0.5),
    convert(tree, size(call), F32),
  );
  const clamped = tree.bind(half, (low) => {
    const high = componentWise(tree, SUBTRACT, tree.filled(coords.type, 1), low);
    return tree.operation(Std.FClamp, coords.type, [coords, low, high]);
  });
  return sample({ ...call, coords: clamped, level });
}

function load(call: TextureCall, { cx }: Call): Expression {
  const { tree, kind, texture, texel, mip } = call;
  const lod = kind.class === TextureClass.External ? tree.int(0) : mip;
  const operands = [
    texture,
    layered(call, texel),
    ...optionOperands(tree, { lod, sample: call.sample }),
  ];
  const loaded = tree.operation(
    kind.shape.storage ? Op.ImageRead : Op.ImageFetch,
    texelType(call),
    operands,
  );
  if (!loadsUniformly(StorageClass.Image, kind.isWritable)) cx.changingTexels.add(loaded);
  return narrowed(call, reordered(call, loaded));
}

const store = (call: TextureCall): Expression =>
  call.tree.operation(Op.ImageWrite, VOID, [
    call.texture,
    layered(call, call.texel),
    reordered(call, call.value),
  ]);

function row(
  name: string,
  build: (matched: TextureCall, call: Call) => Expression,
  forms: Form[],
  facts: Facts = {},
): Row {
  return [name, { facts, check: (call) => build(match(call, forms), call) }];
}

function form(classes: TextureClass, roles: string, allows: Form["allows"] = () => true): Form {
  return { classes, roles: roles.split(" ") as Role[], allows };
}

const isFloat = ({ image }: Texture): boolean => image.element === F32;
const hasMips = (texture: Texture): boolean => isFloat(texture) && texture.shape.dim !== Dim.Dim1D;
const isFlat = ({ shape }: Texture): boolean => shape.dim === Dim.Dim2D || shape.dim === Dim.Cube;
const isPlain = (texture: Texture): boolean =>
  isFloat(texture) && texture.shape.dim === Dim.Dim2D && !texture.shape.arrayed;
const isNoCube = ({ shape }: Texture): boolean => shape.dim !== Dim.Cube;

export function textureRows(): Row[] {
  const sampled = TextureClass.Sampled;
  const depth = TextureClass.Depth;
  const storage = TextureClass.Storage;
  const external = TextureClass.External;
  const mipmapped = sampled | depth;
  const multisampled = TextureClass.Multisampled | TextureClass.DepthMultisampled;
  const comparing = [form(depth, "texture comparer coords layer reference offset")];
  return [
    row("textureDimensions", dimensions, [
      form(mipmapped | multisampled | storage | external, "texture"),
      form(mipmapped, "texture mip"),
    ]),
    row("textureNumLayers", layerCount, [
      form(mipmapped | storage, "texture", ({ shape }) => shape.arrayed),
    ]),
    row("textureNumLevels", query(Op.ImageQueryLevels), [form(mipmapped, "texture")]),
    row("textureNumSamples", query(Op.ImageQuerySamples), [form(multisampled, "texture")]),
    row(
      "textureSample",
      sample,
      [form(mipmapped, "texture sampler coords layer offset", isFloat)],
      DERIVATIVE,
    ),
    row(
      "textureSampleBias",
      sample,
      [form(sampled, "texture sampler coords layer bias offset", hasMips)],
      DERIVATIVE,
    ),
    row("textureSampleLevel", sample, [
      form(mipmapped, "texture sampler coords layer level offset", isFloat),
    ]),
    row("textureSampleGrad", sample, [
      form(sampled, "texture sampler coords layer ddx ddy offset", hasMips),
    ]),
    row("textureSampleCompare", compare, comparing, DERIVATIVE),
    row("textureSampleCompareLevel", compareAtBase, comparing),
    row("textureSampleBaseClampToEdge", sampleClamped, [
      form(sampled | external, "texture sampler coords", isPlain),
    ]),
    row("textureGather", gather, [
      form(sampled, "component texture sampler coords layer offset", isFlat),
      form(depth, "texture sampler coords layer offset"),
    ]),
    row("textureGatherCompare", gatherCompare, comparing),
    row("textureLoad", load, [
      form(mipmapped, "texture texel layer mip", isNoCube),
      form(multisampled, "texture texel sample"),
      form(storage | external, "texture texel layer", ({ isReadable }) => isReadable),
    ]),
    row(
      "textureStore",
      store,
      [form(storage, "texture texel layer value", ({ isWritable }) => isWritable)],
      { mayIgnoreResult: true, stages: ["fragment", "compute"] },
    ),
  ];
}
