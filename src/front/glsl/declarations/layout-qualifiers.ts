// Reads `layout(...)`. The table says only what exists: each declaration knows what applies to it.
import { fail } from "../../../base/diagnostics.js";
import { extended } from "../../../base/lists.js";
import { NameTable } from "../../../base/name-table.js";
import type { Position } from "../../../base/sources.js";
import { didYouMean } from "../../../base/suggest.js";
import { Token } from "../../preprocess/tokens.js";
import { parseConditional, parseNatural } from "../expressions/parser.js";
import { catalogTable } from "../language/catalog.js";
import type { WordGroup } from "../language/extensions.js";
import { ENHANCED_LAYOUTS, IMAGES, STORAGE_BUFFERS } from "../language/features.js";
import { FORMAT_GROUPS } from "../language/image-formats.js";
import type { Availability } from "../language/language.js";
import type { ExtensionRows } from "../state/extensions.js";
import type { Unit } from "../state/unit.js";
import type { LayoutList } from "../syntax/qualifiers.js";

/** A name that ends in "=" takes a constant, and one that ends in ":" any integer. */
const QUALIFIERS: readonly WordGroup[] = [
  ["", "std140 row_major column_major location="],
  ["110 310es & gl", "shared packed"],
  [`${STORAGE_BUFFERS} vulkan`, "std430"],
  ["EXT_scalar_block_layout", "scalar"],
  ["420 310es ARB_shading_language_420pack vulkan", "binding="],
  ["110 310es", "set= constant_id= push_constant input_attachment_index="],
  [`${ENHANCED_LAYOUTS} vulkan`, "offset= align="],
  [ENHANCED_LAYOUTS, "component= xfb_buffer= xfb_offset= xfb_stride="],
  ["330 ARB_explicit_attrib_location EXT_blend_func_extended", "index="],
  ["150 ARB_gpu_shader5", "stream="],

  [
    "110 310es",
    `local_size_x= local_size_y= local_size_z=
    local_size_x_id= local_size_y_id= local_size_z_id=`,
  ],
  ["150 ARB_fragment_coord_conventions", "origin_upper_left pixel_center_integer"],
  [
    "420 ARB_conservative_depth EXT_conservative_depth",
    "depth_any depth_greater depth_less depth_unchanged",
  ],
  [IMAGES, "early_fragment_tests"],
  ["OVR_multiview", "num_views="],
];

interface Row {
  readonly name: string;
  readonly availability: Availability;
  readonly suffix: string;
}

export const qualifierTable = /* @__PURE__ */ catalogTable((rows: ExtensionRows | undefined) => {
  const table = new NameTable<Row>();
  for (const [availability, words] of [...QUALIFIERS, ...FORMAT_GROUPS, ...(rows?.layouts ?? [])]) {
    for (const word of words.split(/\s+/)) {
      const name = word.replace(/[=:]/, "");
      table.add(name, { name, availability, suffix: word.slice(name.length) });
    }
  }

  return table;
});

function parseValue(unit: Unit, name: string): number {
  const { cursor, language } = unit;
  if (!cursor.accept(Token.Equal)) cursor.unexpected(`'=' and a value for '${name}'`);
  const { index, position } = cursor;
  const isNumber = cursor.at(Token.Number);
  const value = parseNatural(unit, "bad-layout", name);
  if (!isNumber || cursor.index > index + 1) {
    language.require(`${ENHANCED_LAYOUTS} vulkan`, "an expression in a layout", position);
  }
  return value;
}

function findInAnyCase({ language, catalog }: Unit, text: string, position: Position): Row {
  const name = language.isWebGl ? text : text.toLowerCase();
  if (!qualifierTable(catalog).get(name)) catalog.open();
  const row = qualifierTable(catalog).get(name);
  if (row) return row;
  const hint = didYouMean(name, qualifierTable(catalog).names);
  return fail("bad-layout", `unknown layout qualifier '${text}'`, position, { hint });
}

/** False in an import that writes only WGSL, which captures nothing. */
function startFeedback(unit: Unit): boolean {
  unit.catalog.open();
  return (unit.feedback ??= unit.catalog.rows?.feedback(unit)) !== undefined;
}

/** The cursor is after the word `layout`. */
export function parseLayout(unit: Unit, list: LayoutList): void {
  const { cursor, language, catalog } = unit;
  cursor.expect(Token.LeftParen);
  do {
    const { text } = cursor;
    const position = cursor.expect(Token.Identifier);
    const row = qualifierTable(catalog).get(text) ?? findInAnyCase(unit, text, position);
    const { name } = row;
    if (!language.allows(row.availability))
      language.require(row.availability, `'${text}'`, position);
    const value = row.suffix === "=" ? parseValue(unit, name) : 0;
    if (row.suffix === ":") cursor.expect(Token.Equal);
    const expression = row.suffix === ":" ? parseConditional(unit) : undefined;
    if (cursor.at(Token.Equal)) fail("bad-layout", `'${text}' takes no value`, cursor.position);
    const isTaken = /^(?:xfb_|stream)/.test(name) && !startFeedback(unit);
    list.all = extended(list.all, { name, value, expression, position, isTaken });
  } while (cursor.accept(Token.Comma));
  cursor.expect(Token.RightParen);
}
