// Extensions that give old versions of OpenGL what later ones have, or bundle other extensions.
import { NOWHERE } from "../../../base/sources.js";
import { F32, vectorOf } from "../../../ir/types.js";
import { BuiltIn, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, Variable } from "../../shared/tree.js";
import { oldLookUps } from "../builtins/textures.js";
import { variableBinding } from "../syntax/binding.js";
import { asksFor, type Family } from "./family.js";

const GPU_SHADER = "NV_gpu_shader5";
const BOUNDING_BOX = "EXT_primitive_bounding_box OES_primitive_bounding_box";

export const olderNames = (): Family => ({
  extensions: [
    ["opengl & 100es..100es", "EXT_shadow_samplers OES_texture_3D"],
    ["opengl & 110", "EXT_draw_instanced EXT_texture_array"],
    ["150", GPU_SHADER],
    ["310es", `ANDROID_extension_pack_es31a ${BOUNDING_BOX}`],
  ],
  implications: [
    [/^NV_gpu_shader5$/, "ARB_gpu_shader5 EXT_shader_explicit_arithmetic_types"],
    [
      /^ANDROID_extension_pack_es31a$/,
      `KHR_blend_equation_advanced OES_sample_variables OES_shader_image_atomic
      OES_shader_multisample_interpolation OES_texture_storage_multisample_2d_array
      EXT_geometry_shader EXT_gpu_shader5 EXT_primitive_bounding_box EXT_shader_io_blocks
      EXT_tessellation_shader EXT_texture_buffer EXT_texture_cube_map_array`,
    ],
  ],
  inputs: [["vertex & EXT_draw_instanced", [["InstanceID", "int", BuiltIn.InstanceIndex]]]],
  functions: [
    ["EXT_shadow_samplers", oldLookUps("shadow2DEXT shadow2DProjEXT")],
    ["OES_texture_3D", oldLookUps("texture3D texture3DProj texture3DLod texture3DProjLod")],
    [
      "EXT_texture_array",
      oldLookUps(`texture1DArray texture1DArrayLod texture2DArray texture2DArrayLod
      shadow1DArray shadow1DArrayLod shadow2DArray`),
    ],
    [
      GPU_SHADER,
      [
        ["anyThreadNV", "bool (bool)", Op.SubgroupAnyKHR],
        ["allThreadsNV", "bool (bool)", Op.SubgroupAllKHR],
        ["allThreadsEqualNV", "bool (bool)", Op.SubgroupAllEqualKHR],
      ],
    ],
  ],

  start(unit) {
    const { cursor, scopes, module, language, globals } = unit;
    const isAsked = `${BOUNDING_BOX} ANDROID_extension_pack_es31a`
      .split(" ")
      .some((name) => asksFor(unit, name));
    const word = cursor.spellings.findIndex((text) => /^gl_BoundingBox(EXT|OES)$/.test(text));
    if (!isAsked || word < 0 || !language.allows("310es & tess-control")) return;
    // It is a hint that Vulkan does not take. Others in the patch would not see it, so none may read it.
    const box = new Variable(
      Role.Global,
      "boundingBox",
      module.arrayOf(vectorOf(F32, 4), 2),
      StorageClass.Private,
      NOWHERE,
    );
    box.access = Access.WriteOnly;
    globals.push(box);
    scopes.declareOutermost(word, variableBinding(box));
  },
});
