// What a link holds. Links outlive releases: a field keeps its meaning, and a change of format
// takes a new version, beside which the older ones are still read.
import type { Stage } from "../src/api/index.js";

export const CHOICES = {
  from: { glsl: "GLSL", hlsl: "HLSL", wgsl: "WGSL", spirv: "SPIR-V assembly" },
  to: {
    wgsl: "WGSL",
    spirv: "SPIR-V assembly",
    listing: "SPIR-V listing",
    glsl: "Vulkan GLSL",
    essl: "WebGL 2 GLSL",
  },
  dialect: {
    auto: "Automatic",
    vulkan: "Vulkan",
    webgl: "WebGL",
    shadertoy: "Shadertoy",
    opengl: "OpenGL",
  },
  stage: {
    vertex: "Vertex",
    fragment: "Fragment",
    compute: "Compute",
    geometry: "Geometry",
    "tess-control": "Tess. control",
    "tess-evaluation": "Tess. evaluation",
    task: "Task",
    mesh: "Mesh",
    "ray-generation": "Ray generation",
    intersection: "Intersection",
    "any-hit": "Any hit",
    "closest-hit": "Closest hit",
    miss: "Miss",
    callable: "Callable",
  } satisfies Record<Stage, string>,
};

export type Choice = keyof typeof CHOICES;

export type State = { [Name in Choice]: keyof (typeof CHOICES)[Name] } & {
  source: string;
  optimize: boolean;
};

/** Then JSON, deflated, in URL-safe base64. */
const VERSION_1 = "#v1.";

const piped = (data: BlobPart, through: GenericTransformStream): Response =>
  new Response(new Blob([data]).stream().pipeThrough(through));

export async function toFragment(state: State): Promise<string> {
  const packed = piped(JSON.stringify(state), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return VERSION_1 + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function isState(value: Record<string, unknown>): value is State {
  return (
    typeof value.source === "string" &&
    typeof value.optimize === "boolean" &&
    Object.entries(CHOICES).every(([name, known]) => Object.hasOwn(known, String(value[name])))
  );
}

/** Throws an Error that can be shown to the user. */
export async function fromFragment(fragment: string): Promise<State> {
  if (/^#v\d+\./.test(fragment) && !fragment.startsWith(VERSION_1)) {
    throw new Error("This link was made by a newer playground.");
  }
  const damaged = "This link is damaged; perhaps it was cut short.";
  try {
    const base64 = fragment.slice(VERSION_1.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const value = await piped(bytes, new DecompressionStream("deflate")).json();
    if (isState(value)) return value;
  } catch (cause) {
    throw new Error(damaged, { cause });
  }
  throw new Error(damaged);
}
