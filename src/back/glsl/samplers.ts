// In GLSL it is the type of a combined sampler that says whether it compares, and ESSL has no other
// kind of texture. So each use gets a view: a variable of the type that this use needs.
import { decorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { accessPath } from "../../ir/emit/paths.js";
import { handleType, isComparison } from "../../ir/images.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { indicesOf, isAccessChain, rootOf } from "../../ir/pointers.js";
import { bindingOf, groupOf } from "../../ir/resources.js";
import { has, OpTrait } from "../../ir/traits.js";
import {
  imageOf,
  type ImageShape,
  isHandle,
  isRuntimeArray,
  pointerTo,
  sampledImageOf,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { Use, Uses } from "../../ir/uses.js";
import { reachableFrom, rewriteModule, walkModule } from "../../ir/walk.js";
import { Decoration, Dim, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { isResourceArray, splitResourceArrays } from "../text/passes/resource-arrays.js";
import type { GlslContext } from "./context.js";
import { hasLooseUniforms } from "./loose-uniforms.js";
import { formatName } from "./types.js";

const readsTexture = ({ op, operands }: Instruction): boolean =>
  has(op, OpTrait.Image) && !handleType(operands[0]).image?.storage;

/** What a handle is made of. A combined sampler is its own texture. */
function halvesOf(handle: Instruction): [texture: Instruction, sampler?: Instruction] {
  const { op, operands } = handle;
  if (op === Op.SampledImage) return [halvesOf(operands[0])[0], operands[1]];
  return [op === Op.Image ? halvesOf(operands[0])[0] : handle];
}

function combinedType(handle: Type, compares: boolean): Type {
  const image = handle.kind === TypeKind.SampledImage ? handle.element : handle;
  return sampledImageOf(
    imageOf(image.element, { ...(image.image as ImageShape), depth: Number(compares) }),
  );
}

const isShadow = (type: Type): boolean =>
  type.kind === TypeKind.SampledImage && type.image?.depth === 1;

const fitsUse = ({ op }: Instruction, type: Type): boolean =>
  type.kind === TypeKind.SampledImage &&
  (has(op, OpTrait.ImageQuery) || isShadow(type) === isComparison(op));

/** Whether some combined sampler is used in a way that its type does not allow. */
function hasMistypedSamplers(module: Module): boolean {
  let found = false;
  walkModule(module, (use) => {
    if (!readsTexture(use)) return;
    const [texture, sampler] = halvesOf(use.operands[0]);
    const type = handleType(texture);
    found ||= !sampler && type.kind === TypeKind.SampledImage && !fitsUse(use, type);
  });
  return found;
}

class Views {
  readonly byTexture = new Map<Instruction, Map<string, Instruction>>();

  constructor(private readonly context: GlslContext) {}

  /** `texture` is a pointer into a global. */
  pointer(
    builder: Builder,
    texture: Instruction,
    sampler: Instruction | undefined,
    compares: boolean,
  ): Instruction {
    const source = rootOf(texture);
    const views = this.byTexture.get(source) ?? new Map<string, Instruction>();
    const key = `${sampler?.index} ${compares}`;
    const view = views.get(key) ?? this.create(source, sampler, compares);
    this.byTexture.set(source, views.set(key, view));
    const pointer = accessPath(builder, view, indicesOf(texture));
    pointer.flags |= texture.flags & Flag.NonUniform;
    return pointer;
  }

  private create(
    source: Instruction,
    sampler: Instruction | undefined,
    compares: boolean,
  ): Instruction {
    const { module, changes } = this.context;
    const retyped = (type: Type): Type =>
      type.kind === TypeKind.Array
        ? module.arrayLike(type, retyped(type.element))
        : combinedType(type, compares);
    const view = module.create(
      Op.Variable,
      pointerTo(retyped(source.type.element), StorageClass.UniformConstant),
      [],
      source.position,
    );
    const isCombined = withoutArrays(source.type.element).kind === TypeKind.SampledImage;
    // Stages are compiled apart, so the name must tell one pair from every other.
    const textureName = source.name || `texture_${bindingName(source)}`;
    view.name = sampler ? `${textureName}_${sampler.name || bindingName(sampler)}` : textureName;
    view.annotations = source.annotations;
    changes.origins.set(view, {
      ...changes.originOf(source),
      sampler: isCombined && !sampler ? undefined : (sampler ?? null),
    });
    return view;
  }
}

export const bindingName = (resource: Instruction): string =>
  `${groupOf(resource)}_${bindingOf(resource)}`;

/** Afterwards a texture instruction's first operand is a pointer, or a `SampledImage` of two. */
export function typeSamplers(context: GlslContext): void {
  const { module } = context;
  const mustCombine = !context.has("separate samplers");
  const views = new Views(context);
  rewriteModule(module, (use, builder) => {
    const { op, operands, position } = use;
    if (op === Op.SampledImage || op === Op.Image) return null;
    if (op === Op.FunctionCall && operands.some(({ type }) => isHandle(type))) {
      context.refuse("way to pass a texture that is taken from a combined sampler", position);
    }
    if (!readsTexture(use)) return undefined;
    const [texture, sampler] = halvesOf(operands[0]);
    const type = handleType(texture);
    if (sampler && !mustCombine) {
      if (type.kind === TypeKind.SampledImage)
        context.refuse("way to give a combined sampler another sampler", position);
      operands[0] = builder.emit(Op.SampledImage, combinedType(type, isComparison(op)), [
        texture,
        sampler,
      ]);
    } else if (type.kind === TypeKind.Image && !mustCombine) {
      context.extensions.add("EXT_samplerless_texture_functions");
      operands[0] = texture;
    } else {
      operands[0] =
        !sampler && fitsUse(use, type)
          ? texture
          : views.pointer(builder, texture, sampler, isComparison(op));
    }
    return undefined;
  });
  if (views.byTexture.size === 0 && !mustCombine) return;

  const used = new Set(reachableFrom(module, module.functions).globals);
  const staysDeclared = (variable: Instruction): boolean =>
    context.changes.isDeclaredUse(context.entry, variable) && context.canDeclare(variable);
  const isReplaced = (variable: Instruction): boolean =>
    !used.has(variable) &&
    (views.byTexture.has(variable) ||
      (mustCombine && isHandle(variable.type.element) && !staysDeclared(variable)));
  module.globals = module.globals.flatMap((variable) => [
    ...(isReplaced(variable) ? [] : [variable]),
    ...(views.byTexture.get(variable)?.values() ?? []),
  ]);
}

/** Each use of a handle that may need a view must know its variable, and so must a storage image's. */
export function unpassableHandles(context: GlslContext): (handle: Type) => boolean {
  const needsViews = !context.has("separate samplers") || hasMistypedSamplers(context.module);
  return ({ image }) => needsViews || image?.storage === true;
}

/** The arrays of resources that OpenGL has in some version, and cannot index as the shader does. */
export function splitForOpenGl(context: GlslContext): void {
  const nonUniform = new Set<Instruction>();
  walkModule(
    context.module,
    (each) => isAccessChain(each) && each.flags & Flag.NonUniform && nonUniform.add(rootOf(each)),
  );
  splitResourceArrays(context, (variable) => {
    if (!isResourceArray(variable)) return false;
    const { storage, element: array } = variable.type;
    const { kind, image } = array.element;
    if (
      nonUniform.has(variable) ||
      isRuntimeArray(array) ||
      kind === TypeKind.Array ||
      kind === TypeKind.Sampler
    )
      return true;
    if (storage === StorageClass.Uniform) return hasLooseUniforms(context);
    return (
      context.profile.isEs && (storage === StorageClass.StorageBuffer || image?.storage === true)
    );
  });
}

/** OpenGL lets an image be read only if it has a format, and ES be both read and written only with one word to a texel. */
export function restrictImages(context: GlslContext): void {
  const uses = new Uses(context.module, context.entry);
  const atomic = new Set<Instruction>();
  walkModule(
    context.module,
    ({ op, operands }) => op === Op.ImageTexelPointer && atomic.add(rootOf(operands[0])),
  );
  for (const variable of context.scan.usedGlobals) {
    const { image } = withoutArrays(variable.type.element);
    if (!image?.storage || image.dim === Dim.SubpassData || atomic.has(variable)) continue;
    context.need("storage textures", variable.position);
    const format = formatName(image.format);
    if (!format) context.need("images without a format", variable.position);
    if (format && (!context.profile.isEs || format.startsWith("r32"))) continue;
    const use = uses.wayOf(variable);
    if (!(use & Use.Read)) decorate(variable, Decoration.NonReadable);
    else if (format && !(use & Use.Written)) decorate(variable, Decoration.NonWritable);
    else if (format)
      context.refuse(
        `images of the format ${format} that are both read and written`,
        variable.position,
      );
  }
}
