// Keywords. Where one is not available it is an ordinary name, unless it is reserved.
import { NameTable } from "../../../base/name-table.js";
import type { Type } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { type Catalog, catalogTable } from "../language/catalog.js";
import type { WordGroup } from "../language/extensions.js";
import { MODERN } from "../language/features.js";
import type { Availability, Language } from "../language/language.js";
import { typeNames } from "../language/type-names.js";
import { Binding, type Jump, Meaning, typeBinding } from "./binding.js";
import { type QualifierWord, qualifierWords } from "./qualifier-words.js";

const GRAMMAR: readonly (readonly [string, Meaning, Availability?])[] = [
  ["layout", Meaning.Layout, "140 300es ARB_explicit_attrib_location ARB_uniform_buffer_object"],
  ["precision", Meaning.Precision, "130 100es"],
  ["struct", Meaning.Struct],
  ["if", Meaning.If],
  ["else", Meaning.Else],
  ["for", Meaning.For],
  ["while", Meaning.While],
  ["do", Meaning.Do],
  ["switch", Meaning.Switch, MODERN],
  ["case", Meaning.Case, MODERN],
  ["default", Meaning.Default, MODERN],
  ["break", Meaning.Break],
  ["continue", Meaning.Continue],
  ["return", Meaning.Return],
  ["true", Meaning.True],
  ["false", Meaning.False],
];

const JUMPS: readonly Jump[] = [
  ["discard", Op.Kill, "", "fragment"],
  ["demote", Op.DemoteToHelperInvocation, "EXT_demote_to_helper_invocation", "fragment"],
  ["terminateInvocation", Op.TerminateInvocation, "EXT_terminate_invocation", "fragment"],
];

export interface ExtensionWords {
  readonly types: readonly (readonly [name: string, Availability, Type])[];
  readonly qualifiers: readonly QualifierWord[];
  readonly jumps: readonly Jump[];
}

const RESERVED: readonly WordGroup[] = [
  [
    "",
    `asm class union enum typedef template this goto switch default inline noinline volatile public
    static extern external interface long short double half fixed unsigned input output hvec2 hvec3
    hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler1D sampler3D sampler1DShadow sampler2DShadow
    sampler2DRect sampler3DRect sampler2DRectShadow sizeof cast namespace using`,
  ],
  ["110..130 100es..100es", "packed"],
  ["130 100es", "flat superp"],
  [MODERN, "common partition active filter"],
  ["420 300es", "resource atomic_uint"],
  ["400 300es", "subroutine"],
  [
    "300es",
    `attribute varying coherent restrict readonly writeonly noperspective patch sample image1D
    image2D image3D imageCube iimage1D iimage2D iimage3D iimageCube uimage1D uimage2D uimage3D
    uimageCube image1DArray image2DArray iimage1DArray iimage2DArray uimage1DArray uimage2DArray
    imageBuffer iimageBuffer uimageBuffer sampler1DArray sampler1DArrayShadow isampler1D
    isampler1DArray usampler1D usampler1DArray isampler2DRect usampler2DRect samplerBuffer
    isamplerBuffer usamplerBuffer sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray
    isampler2DMSArray usampler2DMSArray image1DShadow image2DShadow
     image1DArrayShadow image2DArrayShadow`,
  ],
];

interface Keyword {
  availability: Availability | undefined;
  readonly create: () => Binding;
  binding: Binding | undefined;
  reservedIn: Availability | undefined;
}

const UNKNOWN = /* @__PURE__ */ new Binding(Meaning.Unknown);
const RESERVED_WORD = /* @__PURE__ */ new Binding(Meaning.Reserved);

const keywords = /* @__PURE__ */ catalogTable((rows: ExtensionWords | undefined) => {
  const table = new NameTable<Keyword>();
  const add = (
    name: string,
    availability: Availability | undefined,
    create: () => Binding,
  ): Keyword =>
    table.add(name, { availability, create, binding: undefined, reservedIn: undefined });

  for (const [name, meaning, availability = ""] of GRAMMAR) {
    add(name, availability, () => new Binding(meaning));
  }
  for (const jump of [...JUMPS, ...(rows?.jumps ?? [])]) {
    add(jump[0], jump[2], () => Object.assign(new Binding(Meaning.Jump), { jump }));
  }
  for (const [name, availability, type] of rows?.types ?? []) {
    add(name, availability, () => typeBinding(Meaning.Type, type));
  }
  for (const [name, { availability, type }] of typeNames()) {
    add(name, availability, () => typeBinding(Meaning.Type, type()));
  }
  for (const qualifier of [...qualifierWords(), ...(rows?.qualifiers ?? [])]) {
    add(qualifier.name, qualifier.availability, () =>
      Object.assign(new Binding(Meaning.Qualifier), { qualifier }),
    );
  }
  for (const [availability, words] of RESERVED) {
    for (const name of words.split(/\s+/)) {
      const keyword = table.get(name) ?? add(name, undefined, () => RESERVED_WORD);
      keyword.reservedIn = availability;
    }
  }
  return table;
});

/** What a word means before any declaration. The result is shared by every compile. */
export function keywordBinding(
  name: string,
  language: Language,
  catalog: Catalog<ExtensionWords>,
): Binding {
  const keyword = keywords(catalog).get(name);
  if (!keyword) return UNKNOWN;
  const { availability, reservedIn } = keyword;
  if (availability !== undefined && language.allows(availability)) {
    return (keyword.binding ??= keyword.create());
  }
  return reservedIn !== undefined && language.allows(reservedIn) ? RESERVED_WORD : UNKNOWN;
}

/** For a word that is a keyword elsewhere: what it lacks here. */
export function whyNoKeyword(
  name: string,
  language: Language,
  catalog: Catalog<ExtensionWords>,
): string | undefined {
  catalog.open();
  const availability = keywords(catalog).get(name)?.availability;
  if (availability === undefined || language.allows(availability)) return undefined;
  return `'${name}' ${language.whyNot(availability)}`;
}

export function keywordNames(language: Language, catalog: Catalog<ExtensionWords>): string[] {
  return keywords(catalog).names.filter((name) => {
    const availability = keywords(catalog).get(name)?.availability;
    return availability !== undefined && language.allows(availability);
  });
}
