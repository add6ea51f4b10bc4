// The vertex shader that feeds a fragment shader. It draws a ball for one that takes a normal, and
// otherwise fills the canvas. Inputs are known by their names.
import type { EntryPointInfo, Varying } from "../../src/api/index.js";
import { countOf } from "./uniforms.js";

const SLICES = 64;
const NORMAL = /norm|^(v_?|w_?|in_?|out_?)?n$/i;

/** Each is a `vec4f`, of which an input takes the leading parts. */
const MEANINGS: [RegExp, string][] = [
  [/bi(tangent|normal)/i, "vec4f(cross(normal, tangent), 0)"],
  [/tangent/i, "vec4f(tangent, 1)"],
  [NORMAL, "vec4f(normal, 0)"],
  [/(view|eye)_?(vec|dir)/i, "vec4f(vec3f(0, 0, 3) - position, 0)"],
  [/light_?(vec|dir)/i, "vec4f(vec3f(2, 2, 3) - position, 0)"],
];

const ON_BALL: [RegExp, string][] = [
  [/pos/i, "vec4f(position, 1)"],
  [/colou?r/i, "vec4f(1)"],
];

const BALL = `
  let cell = vec2u(index / 6 % ${SLICES}, index / 6 / ${SLICES});
  let corner = (vec2u(0x16, 0x34) >> vec2u(index % 6)) & vec2u(1);
  let place = vec2f(cell + corner) / ${SLICES};
  let angles = (place - 0.5) * radians(180.0);
  let normal = vec3f(sin(angles.x) * cos(angles.y), sin(angles.y), cos(angles.x) * cos(angles.y));
  let tangent = vec3f(cos(angles.x), 0, -sin(angles.x));
  let position = normal;
  let clip = position.xy * 0.85 * min(vec2f(1 / aspect, aspect), vec2f(1));`;

const COVER = `
  let place = vec2f(f32(index & 1) * 2, f32(index & 2));
  let clip = place * 2 - 1;
  let normal = vec3f(0, 0, 1);
  let tangent = vec3f(1, 0, 0);
  let position = vec3f(clip, 0);`;

export interface Geometry {
  readonly code: string;
  readonly vertexCount: number;
}

/** The shader has no bindings, so the canvas's shape comes as the first instance, in these units. */
export const ASPECT_UNITS = 1024;

const nameOf = ({ name, sourceName = name }: Varying): string => sourceName.replace(/.*\./, "");

function typeOf({ type }: Varying): string {
  const scalar = "scalar" in type ? type.scalar : "f32";
  return type.kind === "vector" ? `vec${type.count}<${scalar}>` : scalar;
}

export function geometryFor({ inputs }: EntryPointInfo, countsUpwards: boolean): Geometry {
  const varyings = inputs.filter(({ location }) => location !== undefined);
  const isBall = varyings.some(
    (each) => each.used && countOf(each.type) > 2 && NORMAL.test(nameOf(each)),
  );
  const meanings = isBall ? [...MEANINGS, ...ON_BALL] : MEANINGS;
  const fields = varyings.map((varying) => {
    const { location, interpolation = "perspective", sampling } = varying;
    const mode = [interpolation, ...(sampling ? [sampling] : [])].join();
    return `@location(${location}) @interpolate(${mode}) input${location}: ${typeOf(varying)}`;
  });
  const values = varyings.map((varying) => {
    const value = meanings.find(([name]) => name.test(nameOf(varying)))?.[1] ?? "uv";
    return `${typeOf(varying)}(${value}.${"xyzw".slice(0, countOf(varying.type))})`;
  });
  const code = `
    ${varyings.some((each) => typeOf(each).includes("f16")) ? "enable f16;" : ""}
    struct Corner { @builtin(position) position: vec4f, ${fields.join()} }
    @vertex fn main(@builtin(vertex_index) index: u32, @builtin(instance_index) shape: u32) -> Corner {
      let aspect = f32(shape) / ${ASPECT_UNITS};
      ${isBall ? BALL : COVER}
      let uv = vec4f(place.x, ${countsUpwards ? "" : "1 - "}place.y, 0, 1);
      return Corner(vec4f(clip, 0.5, 1), ${values.join()});
    }`;
  return { code, vertexCount: isBall ? SLICES * SLICES * 6 : 3 };
}
