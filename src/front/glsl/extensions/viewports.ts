// What the stages before rasterization can do with viewports, views and whole primitives.
import { type Annotated, hasDecoration } from "../../../ir/annotations.js";
import { withoutArrays } from "../../../ir/types.js";
import { BuiltIn, Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { VariableRow } from "../builtins/row.js";
import { NOT_WEBGL } from "../language/extensions.js";
import { Storage } from "../syntax/qualifier-words.js";
import type { Family } from "./family.js";
import { implyLayout, INPUT, VERTEX_COUNTS } from "./primitives.js";

const ARRAY = "NV_viewport_array2";
const LAYERS = "ARB_shader_viewport_layer_array";
const STEREO = "NV_stereo_view_rendering";
const PER_VIEW = "NVX_multiview_per_view_attributes";
const PASSTHROUGH = "NV_geometry_shader_passthrough";

const DESTINATIONS: readonly VariableRow[] = [
  ["Layer", "int", BuiltIn.Layer],
  ["ViewportIndex", "int", BuiltIn.ViewportIndex],
];

/** For each input primitive: the output that passes it on. */
const PASSED_ON: Record<string, string | undefined> = {
  points: "points",
  lines: "line_strip",
  triangles: "triangle_strip",
};

const passesThrough = (holder: Annotated): boolean =>
  hasDecoration(holder, Decoration.PassthroughNV);

export const viewports = (): Family => ({
  extensions: [
    ["110", `${ARRAY} ${STEREO} ${PER_VIEW} ${PASSTHROUGH} ${LAYERS}`],
    [NOT_WEBGL, "EXT_multiview"],
  ],
  inputs: [["EXT_multiview", [["ViewIndex", "int", BuiltIn.ViewIndex]]]],
  layouts: [
    [ARRAY, "viewport_relative"],
    [STEREO, "secondary_view_offset="],
    [`${PASSTHROUGH} & geometry`, "passthrough"],
  ],
  decorations: [
    ["viewport_relative", Decoration.ViewportRelativeNV, StorageClass.Output],
    ["secondary_view_offset", Decoration.SecondaryViewportRelativeNV, StorageClass.Output],
    ["passthrough", Decoration.PassthroughNV, StorageClass.Input],
  ],
  perVertex: [
    ["gl_ViewportMask", "int[]", BuiltIn.ViewportMaskNV, ARRAY],
    ["gl_SecondaryPositionNV", "vec4", BuiltIn.SecondaryPositionNV, STEREO],
    ["gl_SecondaryViewportMaskNV", "int[]", BuiltIn.SecondaryViewportMaskNV, STEREO],
    ["gl_PositionPerViewNV", "vec4[]", BuiltIn.PositionPerViewNV, PER_VIEW],
    ["gl_ViewportMaskPerViewNV", "int[]", BuiltIn.ViewportMaskPerViewNV, PER_VIEW],
  ],
  outputs: [
    [`vertex tess-evaluation & ${LAYERS}`, DESTINATIONS],
    [`vertex tess-control tess-evaluation & ${ARRAY}`, DESTINATIONS],
  ],

  finish(unit) {
    const { globals, stageLayout } = unit;
    const input = stageLayout.choice(INPUT)?.name ?? "";
    const output = PASSED_ON[input];
    if (
      !output ||
      !globals.some((each) => [each, ...withoutArrays(each.type).members].some(passesThrough))
    )
      return;
    implyLayout(unit, Storage.Out, output, 0);
    implyLayout(unit, Storage.Out, "max_vertices", VERTEX_COUNTS[input]);
  },
});
