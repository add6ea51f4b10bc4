// The built-in functions of storage images and input attachments.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { axisCount, encodeImageOptions, type ImageOptions, sizeCount } from "../../../ir/images.js";
import type { Module } from "../../../ir/module.js";
import {
  F32,
  I32,
  type ImageShape,
  pointerTo,
  type Type,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { walkModule } from "../../../ir/walk.js";
import {
  Dim,
  ImageFormat,
  ImageOperands,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { coherenceScope } from "../../shared/lower/memory.js";
import { Passing } from "../../shared/signatures.js";
import { Access, type Expression, Kind, Role, rootVariable } from "../../shared/tree.js";
import { IMAGES } from "../language/features.js";
import { hasOneWideChannel } from "../language/image-formats.js";
import { allOf } from "../language/language.js";
import { type Atomic, atomicOperation, ATOMICS, resultOf, scopeCounts, SCOPED } from "./atomics.js";
import { byValue, highp, withPrecision } from "./call.js";
import type { Build, CallSite, Group, Overload, OverloadsFor, Row } from "./row.js";

/** The image, the coordinate and perhaps the sample. */
export function locator(image: Type): Type[] {
  const shape = image.image as ImageShape;
  // A cube's faces are layers already.
  const size = shape.dim === Dim.Cube ? 3 : axisCount(shape) + Number(shape.arrayed);
  return [image, vectorOf(I32, size), ...(shape.multisampled ? [I32] : [])];
}

const isStorageImage = ({ image }: Type): boolean =>
  !!image?.storage && image.dim !== Dim.SubpassData && image.dim !== Dim.TileImageDataEXT;
export const texelVectorOf = (image: Type): Type => vectorOf(image.element, 4);

function checkAccess({ name, args: [image] }: CallSite, forbidden: Access): void {
  if (!(image.access & forbidden)) return;
  const qualifier = image.access & forbidden & Access.ReadOnly ? "readonly" : "writeonly";
  fail("bad-argument", `${name} cannot take an image that is ${qualifier}`, image.position);
}

function optionOperands(
  site: CallSite,
  scopeName: "visibleScope" | "availableScope",
  lod?: Expression,
): Expression[] {
  const { unit, tree, args } = site;
  const [{ access, type }] = args;
  const options: ImageOptions<Expression> = {
    sample: type.image?.multisampled ? args[2] : undefined,
    lod,
  };
  let flags = access & Access.Nontemporal ? ImageOperands.Nontemporal : ImageOperands.None;
  if (unit.usesMemoryModel) {
    const scope = coherenceScope(access);
    if (scope !== undefined) options[scopeName] = tree.uint(scope);
    if (scope !== undefined || access & Access.NonPrivate) flags |= ImageOperands.NonPrivateTexel;
    if (access & Access.Volatile) flags |= ImageOperands.VolatileTexel;
  }
  options.flags = flags;
  return encodeImageOptions(options, (mask) => tree.literal(mask));
}

export function read(site: CallSite, op: Op, type: Type, lod?: Expression): Expression {
  const [image, coordinate] = site.args;
  checkAccess(site, Access.WriteOnly);
  const operands = [image, coordinate, ...optionOperands(site, "visibleScope", lod)];
  return withPrecision(site.tree.operation(op, type, operands), image.precision);
}

const load: OverloadsFor = (image) => [
  byValue(texelVectorOf(image), locator(image), (site) => read(site, Op.ImageRead, site.result)),
];

export function write(site: CallSite, lod?: Expression): Expression {
  const { tree, args } = site;
  checkAccess(site, Access.ReadOnly);
  const texel = args[args.length - 1];
  const operands = [args[0], args[1], texel, ...optionOperands(site, "availableScope", lod)];
  return tree.operation(Op.ImageWrite, VOID, operands);
}

const store: OverloadsFor = (image) => [
  byValue(VOID, [...locator(image), texelVectorOf(image)], write),
];

const size: OverloadsFor = (image) => [
  byValue(vectorOf(I32, sizeCount(image.image as ImageShape)), [image], highp(Op.ImageQuerySize)),
];

const samples: OverloadsFor = (image) =>
  image.image?.multisampled ? [byValue(I32, [image], highp(Op.ImageQuerySamples))] : [];

function checkAtomicFormat(name: string, { image }: Type, position: Position): void {
  if (!hasOneWideChannel((image as ImageShape).format))
    fail("bad-argument", `${name} needs an image with one channel of 32 or 64 bits`, position);
}

/** A parameter has the format of whatever is passed, which only the IR shows. */
export function checkAtomicsOnParameters(module: Module): void {
  walkModule(module, ({ op, type, operands, position }) => {
    if (op === Op.ImageTexelPointer && type.element.count === 1)
      checkAtomicFormat("an atomic operation", operands[0].type.element, position);
  });
}

export function onTexel(atomic: Atomic): Build {
  return (site) => {
    const { unit, tree, name, args } = site;
    const [given, coordinate] = args;
    const image = given.kind === Kind.Operation ? given.operands[0] : given;
    if (atomic.op !== Op.AtomicLoad) checkAccess(site, Access.ReadOnly);
    const { format, multisampled } = image.type.image as ImageShape;
    // An atomic on several channels has checked the format itself.
    const isOnChannels = site.result.count > 1;
    const scalar = isOnChannels ? site.result : image.type.element;
    if (rootVariable(image)?.role === Role.Reference && format === ImageFormat.Unknown)
      unit.hasAtomicsOnParameters = true;
    else if (!isOnChannels) checkAtomicFormat(name, image.type, image.position);
    const pointer = tree.operation(Op.ImageTexelPointer, pointerTo(scalar, StorageClass.Image), [
      tree.address(image),
      coordinate,
      multisampled ? args[2] : tree.uint(0),
    ]);
    // `nonuniformEXT(image)` is about the pointer, since no image is loaded.
    const marked =
      image === given ? pointer : tree.operation(Op.CopyObject, pointer.type, [pointer]);
    return atomicOperation(site, atomic, marked, scalar, args.slice(multisampled ? 3 : 2));
  };
}

function atomicOverloads(atomic: Atomic): OverloadsFor {
  return (image) => {
    const scalar = image.element;
    const ofFloats = atomic.op === Op.AtomicExchange ? "" : atomic.forFloats;
    const availability = scalar === F32 ? ofFloats : "";
    if (availability === undefined) return [];
    return scopeCounts(atomic).map((count): Overload => {
      const leading = [...locator(image), ...new Array<Type>(atomic.valueCount).fill(scalar)];
      return {
        result: resultOf(atomic, scalar, VOID),
        parameters: [...leading, ...new Array<Type>(count).fill(I32)],
        passing: [
          ...leading.map(() => Passing.In),
          ...new Array<Passing>(count).fill(Passing.Constant),
        ],
        implementation: onTexel(atomic),
        availability: allOf(availability, count ? SCOPED : ""),
      };
    });
  };
}

const subpassLoad: OverloadsFor = (input) => {
  if (input.image?.dim !== Dim.SubpassData) return [];
  const implementation: Build = ({ tree, result, args: [attachment, sample] }) => {
    const options = encodeImageOptions({ sample }, (mask) => tree.literal(mask));
    const operands = [attachment, tree.filled(vectorOf(I32, 2), 0), ...options];
    return withPrecision(tree.operation(Op.ImageRead, result, operands), attachment.precision);
  };
  return [
    byValue(
      texelVectorOf(input),
      input.image.multisampled ? [input, I32] : [input],
      implementation,
    ),
  ];
};

export const imageRow = (name: string, overloads: OverloadsFor): Row => [
  name,
  (type) => (isStorageImage(type) ? overloads(type) : []),
];

export const imageFunctions = (): Group[] => [
  [IMAGES, [imageRow("imageLoad", load), imageRow("imageStore", store)]],
  ["420 310es ARB_shader_image_size", [imageRow("imageSize", size)]],
  ["450 ARB_shader_texture_image_samples", [imageRow("imageSamples", samples)]],

  [
    "420 320es ARB_shader_image_load_store OES_shader_image_atomic",
    ATOMICS.map((atomic) => imageRow(`imageAtomic${atomic.suffix}`, atomicOverloads(atomic))),
  ],
  ["vulkan & fragment", [["subpassLoad", subpassLoad]]],
];
