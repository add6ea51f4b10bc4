// The built-in functions of WGSL for which the compiler has no list of overloads.
import { lazy } from "../../base/lazy.js";
import { formsByName, type SignatureRow } from "./signature-table.js";

/** A texture's type, its coordinates, whether it has layers, and the type of an offset into it. */
type Texture = readonly [type: string, coords: string, isArray: boolean, offset?: string];

const COLOUR: readonly Texture[] = [
  ["texture_2d<f32>", "vec2f", false, "vec2i"],
  ["texture_2d_array<f32>", "vec2f", true, "vec2i"],
  ["texture_cube<f32>", "vec3f", false],
  ["texture_cube_array<f32>", "vec3f", true],
];
const DEPTH: readonly Texture[] = [
  ["texture_depth_2d", "vec2f", false, "vec2i"],
  ["texture_depth_2d_array", "vec2f", true, "vec2i"],
  ["texture_depth_cube", "vec3f", false],
  ["texture_depth_cube_array", "vec3f", true],
];
const VOLUME: Texture = ["texture_3d<f32>", "vec3f", false, "vec3i"];
const LINE: Texture = ["texture_1d<f32>", "f32", false];

/** `more` are the parameters after the coordinates, with `C` for the type of those. */
function sampling(
  textures: readonly Texture[],
  more: string,
  result: string,
  first = "",
): string[] {
  const sampler = more.includes("depth_ref") ? "sampler_comparison" : "sampler";
  return textures.flatMap(([type, coords, isArray, offset]) => {
    const list = `${first}t: ${type}, s: ${sampler}, coords: ${coords}${isArray ? ", array_index: i32" : ""}${more.replaceAll("C", coords)}`;
    return [list, ...(offset ? [`${list}, offset: ${offset}`] : [])].map(
      (each) => `fn $(${each}) -> ${result}`,
    );
  });
}

const ATOMIC = "atomic_ptr: ptr<AS, atomic<T>, read_write>";

const rows = (): SignatureRow[] => [
  ["bitcast", "fn $<T>(e: S) -> T"],
  [
    "textureDimensions",
    "fn $(t: texture) -> vecN<u32>",
    "fn $(t: texture, level: u32) -> vecN<u32>",
  ],
  ["textureNumLayers textureNumLevels textureNumSamples", "fn $(t: texture) -> u32"],
  [
    "textureSample",
    ...sampling([...COLOUR, VOLUME, LINE], "", "vec4f"),
    ...sampling(DEPTH, "", "f32"),
  ],
  ["textureSampleBias", ...sampling([...COLOUR, VOLUME], ", bias: f32", "vec4f")],
  [
    "textureSampleLevel",
    ...sampling([...COLOUR, VOLUME, LINE], ", level: f32", "vec4f"),
    ...sampling(DEPTH, ", level: i32", "f32"),
  ],
  ["textureSampleGrad", ...sampling([...COLOUR, VOLUME], ", ddx: C, ddy: C", "vec4f")],
  ["textureSampleCompare textureSampleCompareLevel", ...sampling(DEPTH, ", depth_ref: f32", "f32")],
  [
    "textureSampleBaseClampToEdge",
    ...sampling(
      [
        ["texture_2d<f32>", "vec2f", false],
        ["texture_external", "vec2f", false],
      ],
      "",
      "vec4f",
    ),
  ],
  [
    "textureGather",
    ...sampling(COLOUR, "", "vec4<T>", "component: i32, ").map((form) =>
      form.replace("<f32>", "<T>"),
    ),
    ...sampling(DEPTH, "", "vec4f"),
  ],
  ["textureGatherCompare", ...sampling(DEPTH, ", depth_ref: f32", "vec4f")],
  [
    "textureLoad",
    "fn $(t: texture_2d<T>, coords: vec2i, level: i32) -> vec4<T>",
    "fn $(t: texture_2d_array<T>, coords: vec2i, array_index: i32, level: i32) -> vec4<T>",
    "fn $(t: texture_3d<T>, coords: vec3i, level: i32) -> vec4<T>",
    "fn $(t: texture_1d<T>, coords: i32, level: i32) -> vec4<T>",
    "fn $(t: texture_multisampled_2d<T>, coords: vec2i, sample_index: i32) -> vec4<T>",
    "fn $(t: texture_depth_2d, coords: vec2i, level: i32) -> f32",
    "fn $(t: texture_depth_2d_array, coords: vec2i, array_index: i32, level: i32) -> f32",
    "fn $(t: texture_depth_multisampled_2d, coords: vec2i, sample_index: i32) -> f32",
    "fn $(t: texture_external, coords: vec2i) -> vec4f",
    "fn $(t: texture_storage_2d<F, A>, coords: vec2i) -> vec4<T>",
    "fn $(t: texture_storage_2d_array<F, A>, coords: vec2i, array_index: i32) -> vec4<T>",
    "fn $(t: texture_storage_3d<F, A>, coords: vec3i) -> vec4<T>",
    "fn $(t: texture_storage_1d<F, A>, coords: i32) -> vec4<T>",
  ],
  [
    "textureStore",
    "fn $(t: texture_storage_2d<F, A>, coords: vec2i, value: vec4<T>)",
    "fn $(t: texture_storage_2d_array<F, A>, coords: vec2i, array_index: i32, value: vec4<T>)",
    "fn $(t: texture_storage_3d<F, A>, coords: vec3i, value: vec4<T>)",
    "fn $(t: texture_storage_1d<F, A>, coords: i32, value: vec4<T>)",
  ],
  ["arrayLength", "fn $(p: ptr<storage, array<E>, AM>) -> u32"],
  ["atomicLoad", `fn $(${ATOMIC}) -> T`],
  ["atomicStore atomicStoreMin atomicStoreMax", `fn $(${ATOMIC}, v: T)`],
  [
    "atomicAdd atomicSub atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange",
    `fn $(${ATOMIC}, v: T) -> T`,
  ],
  [
    "atomicCompareExchangeWeak",
    `fn $(${ATOMIC}, cmp: T, v: T) -> __atomic_compare_exchange_result<T>`,
  ],
  ["workgroupBarrier storageBarrier textureBarrier", "fn $()"],
  ["workgroupUniformLoad", "fn $(p: ptr<workgroup, T>) -> T"],
  ["bufferView", "fn $<T>(p: ptr<AS, buffer, AM>, offset: u32) -> ptr<AS, T, AM>"],
  ["bufferArrayView", "fn $<T>(p: ptr<AS, buffer, AM>, offset: u32, size: u32) -> ptr<AS, T, AM>"],
  ["bufferLength", "fn $(p: ptr<AS, buffer, AM>) -> u32"],
];

export const wgslForms = lazy(() => formsByName(rows()));
