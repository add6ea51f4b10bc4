// From the spelling of a type to the type.
import { fail } from "../../../base/diagnostics.js";
import type { Instruction } from "../../../ir/instruction.js";
import {
  F16,
  F32,
  I32,
  isScalar,
  matrixOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
} from "../../../ir/types.js";
import type { Checker } from "../state/index.js";
import { Meaning } from "../state/model.js";
import { Form, startOf, type Term } from "../syntax/ast.js";
import { expectTemplates, oneOf } from "../syntax/words.js";
import { type TypeGenerator, typeGenerators } from "../types/generators.js";
import { Holds, namedTypes, typeName } from "../types/index.js";
import { ACCESS_MODES, Space, SPACE_NAMES } from "../types/spaces.js";
import {
  formatNames,
  TextureClass,
  type TextureGenerator,
  textureGenerators,
  textureType,
  TIER_1_FORMATS,
} from "../types/textures.js";
import { checkStoreType } from "../values/address-spaces.js";
import { WORD_BYTES } from "../values/buffers.js";
import { concretized } from "../values/index.js";
import { checkExtent, distinctCopy, pipelineConstant } from "../values/sizes.js";
import { checkValue } from "./expressions.js";
import { misused } from "./misuse.js";
import { resolve } from "./names.js";

export function checkType(cx: Checker, term: Term): Type {
  if (term.form !== Form.Name) fail("invalid-type", "expected a type, not a value", startOf(term));
  const binding = resolve(cx, term);
  const type = binding
    ? binding.meaning === Meaning.Type && binding.type
    : predeclaredType(cx, term);
  return type || misused(cx, term, "a type");
}

export function predeclaredType(cx: Checker, term: Term): Type | undefined {
  const named = namedTypes().get(term.text);
  if (named) {
    expectTemplates(term, 0);
    if (named.scalar === F16) cx.needExtension("f16", `'${term.text}'`, term.position);
    return named;
  }
  const generator = typeGenerators().get(term.text);
  if (generator) return generatedType(cx, term, generator);
  if (term.text === "buffer") return checkBuffer(cx, term);
  const texture = textureGenerators().get(term.text);
  return texture && checkTexture(cx, term, texture);
}

function generatedType(cx: Checker, term: Term, { kind, columns, rows }: TypeGenerator): Type {
  if (kind === TypeKind.Array) return checkArray(cx, term);
  if (kind === TypeKind.Pointer) return checkPointer(cx, term);
  expectTemplates(term, 1);
  const element = checkType(cx, term.templates[0]);
  const refuse = (allowed: string): never => {
    const message = `'${term.text}' can hold ${allowed}, not ${typeName(element)}`;
    return fail("invalid-type", message, term.templates[0].position);
  };
  if (kind === TypeKind.Vector) {
    return isScalar(element) ? vectorOf(element, rows) : refuse("bool, i32, u32, f32 or f16");
  }
  if (kind === TypeKind.Matrix) {
    if (element.kind !== TypeKind.Float) refuse("f32 or f16");
    return matrixOf(vectorOf(element, rows), columns);
  }
  const isWide = element === vectorOf(U32, 2);
  if (isWide) cx.needExtension("atomic_vec2u_min_max", "an atomic vector", term.position);
  return isWide || element.kind === TypeKind.Int ? cx.types.atomic(element) : refuse("i32 or u32");
}

function checkArray(cx: Checker, term: Term): Type {
  expectTemplates(term, 1, 2);
  const [elementTerm, countTerm] = term.templates;
  const element = checkType(cx, elementTerm);
  const holds = cx.types.holds(element);
  if (holds & (Holds.Opaque | Holds.Buffer | Holds.NotFixed)) {
    const why = holds & Holds.Buffer ? "" : ", which has no fixed size";
    fail("invalid-type", `an array cannot hold ${typeName(element)}${why}`, elementTerm.position);
  }
  const count = countTerm ? checkSize(cx, countTerm, "an array's size") : 0;
  return checkExtent(cx, cx.module.arrayOf(element, count), term.position);
}

function checkBuffer(cx: Checker, term: Term): Type {
  cx.needFeature("buffer_view", "'buffer'", term.position);
  expectTemplates(term, 0, 1);
  if (term.templates.length === 0) return cx.types.buffers.ofSize(0);
  const size = checkSize(cx, term.templates[0], "a buffer's size");
  const unit = cx.enabled.has("f16") ? 2 : WORD_BYTES;
  if (typeof size === "number" && size % unit !== 0) {
    const message = `a buffer's size must be a multiple of ${unit}, not ${size}`;
    cx.refuseValue("invalid-type", message, term.templates[0].position, cx.phaseOfSize(size));
  }
  return cx.types.buffers.ofSize(size);
}

/** `what` is as in "an array's size". */
export function checkSize(cx: Checker, term: Term, what: string): number | Instruction {
  const size = concretized(cx, checkValue(cx, term));
  if (size.type.kind !== TypeKind.Int) {
    const message = `${what} must be an integer, not ${typeName(size.type)}`;
    fail("type-mismatch", message, size.position);
  }
  const known = pipelineConstant(cx, size, what);
  if (typeof known === "number") return known;
  // Two types have the same size only by naming the same override.
  const override = term.form === Form.Name ? resolve(cx, term) : undefined;
  if (!override) return known.name ? known : distinctCopy(cx, known);
  return known.name === override.name ? known : (override.asSize ??= distinctCopy(cx, known));
}

function enumerant(cx: Checker, term: Term, names: readonly string[], what: string): string {
  if (term.form !== Form.Name) fail("invalid-type", `expected ${what}`, startOf(term));
  if (resolve(cx, term)) misused(cx, term, what);
  expectTemplates(term, 0);
  return oneOf(term, names, what, "invalid-type");
}

/** The address space and access mode in the template list of a `var` or a `ptr`. */
export function checkSpace(cx: Checker, spaceTerm: Term, modeTerm: Term | undefined): Space {
  const space: Space = SPACE_NAMES.indexOf(
    enumerant(cx, spaceTerm, SPACE_NAMES, "an address space"),
  );
  if (space === Space.Immediate) {
    cx.needFeature("immediate_address_space", "'immediate'", spaceTerm.position);
  }
  if (!modeTerm) return space;
  const mode = enumerant(cx, modeTerm, ACCESS_MODES, "an access mode");
  if (space !== Space.ReadOnlyStorage) {
    fail(
      "invalid-type",
      "only the 'storage' address space takes an access mode",
      modeTerm.position,
    );
  }
  if (mode === "write") {
    fail("invalid-type", "'storage' is either 'read' or 'read_write'", modeTerm.position);
  }
  return mode === "read" ? space : Space.Storage;
}

function checkPointer(cx: Checker, term: Term): Type {
  expectTemplates(term, 2, 3);
  const [spaceTerm, storeTerm, modeTerm] = term.templates;
  const space = checkSpace(cx, spaceTerm, modeTerm);
  const store = checkType(cx, storeTerm);
  checkStoreType(cx, store, space, storeTerm.position, true);
  return cx.types.pointer(space, store);
}

function checkTexture(cx: Checker, term: Term, generator: TextureGenerator): Type {
  const { text, templates, position } = term;
  const { staysWgsl } = cx.settings;
  if (generator.class === TextureClass.Storage) {
    expectTemplates(term, 2);
    const format = enumerant(cx, templates[0], formatNames(), "a texel format");
    const mode = enumerant(cx, templates[1], ACCESS_MODES, "an access mode");
    // A source cannot say that it needs these, because Firefox refuses the line. The device decides.
    if (format in TIER_1_FORMATS && !cx.hasFeature("texture_formats_tier1")) {
      const message = `'${format}' needs a device with the feature 'texture-formats-tier1'`;
      cx.diagnostics.warning("missing-feature", message, position);
    }
    if (mode !== "write") {
      cx.needFeature("readonly_and_readwrite_storage_textures", `a '${mode}' texture`, position);
    }
    return textureType(
      `${text}<${format}, ${mode}>`,
      generator,
      { format, access: mode },
      staysWgsl,
    );
  }
  const isTyped = generator.class & (TextureClass.Sampled | TextureClass.Multisampled);
  expectTemplates(term, isTyped ? 1 : 0);
  if (!isTyped) return textureType(text, generator, {}, staysWgsl);
  const sampled = checkType(cx, templates[0]);
  if (sampled !== F32 && sampled !== I32 && sampled !== U32) {
    const message = `a texture can hold f32, i32 or u32, not ${typeName(sampled)}`;
    fail("invalid-type", message, templates[0].position);
  }
  return textureType(`${text}<${typeName(sampled)}>`, generator, { sampled }, staysWgsl);
}
