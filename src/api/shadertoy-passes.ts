// The GLSL that goes around the code of one of Shadertoy's tabs. As on the site, `main` comes before
// that code, where none of its macros can reach.

export type ShadertoyPass = "image" | "buffer" | "cubemap" | "sound";
export type ShadertoyChannel = "2d" | "cube" | "3d";

export const SAMPLER_TYPES: Record<ShadertoyChannel, string> = {
  "2d": "sampler2D",
  cube: "samplerCube",
  "3d": "sampler3D",
};

interface Pass {
  /** Of the function that the tab defines. */
  readonly signature: string;
  readonly vertex: string;
  readonly declarations: string;
  /** The statements of `main`, which fill `color`. */
  readonly body: string;
}

/** Three vertices make a triangle that covers the target. */
const covering = (declarations = "", statements = ""): string => `#version 300 es
${declarations}
void main() {
  int corner = gl_VertexID % 3;
  vec2 place = vec2(corner & 1, corner >> 1) * 4.0 - 1.0;
  gl_Position = vec4(place, 0.0, 1.0);
  ${statements}
}
`;

const COVER = /* @__PURE__ */ covering();

/** Each triangle is a face, in the order of a cube texture's layers. */
const COVER_FACES = /* @__PURE__ */ covering(
  "out vec3 shadertoy_ray;",
  `int face = gl_VertexID / 3;
  float side = face % 2 == 0 ? 1.0 : -1.0;
  if (face < 2) shadertoy_ray = vec3(side, -place.y, -side * place.x);
  else if (face < 4) shadertoy_ray = vec3(place.x, side, side * place.y);
  else shadertoy_ray = vec3(side * place.x, -place.y, side);`,
);

const MAIN_IMAGE = "void mainImage(out vec4, in vec2)";

/** A failed assertion paints the pixel red, green, blue or yellow. The last of those wins. */
const ASSERTIONS = `int shadertoy_failure = -1;
void st_assert(bool holds, int kind) {
  if (!holds) shadertoy_failure = max(shadertoy_failure, int(min(uint(kind), 3u)));
}
void st_assert(bool holds) { st_assert(holds, 0); }`;

const SHOW_FAILURE = `int failure = shadertoy_failure;
  if (failure >= 0) color.rgb = vec3(failure % 3 == 0, failure % 2 == 1, failure == 2);`;

/** Samples fill rows of 512 pixels. */
const sound = (parameters: string, call: string): Pass => ({
  signature: `vec2 mainSound(${parameters})`,
  vertex: COVER,
  declarations: "uniform float iTimeOffset;\nuniform int iSampleOffset;",
  body: `int index = int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x);
  float time = iTimeOffset + float(index) / iSampleRate;
  color = vec4(clamp(mainSound(${call}), -1.0, 1.0), 0.0, 1.0);`,
});

/** The forms that a pass may have, with the site's present one first. */
export function formsOf(pass: ShadertoyPass, hasAssertions: boolean): Pass[] {
  const buffer: Pass = {
    signature: MAIN_IMAGE,
    vertex: COVER,
    declarations: "",
    body: "mainImage(color, gl_FragCoord.xy);",
  };
  switch (pass) {
    case "buffer":
      return [buffer];
    case "image": {
      const body = `${buffer.body}\n  ${hasAssertions ? SHOW_FAILURE : ""}\n  color.a = 1.0;`;
      return [{ ...buffer, declarations: hasAssertions ? ASSERTIONS : "", body }];
    }
    case "cubemap":
      return [
        {
          signature: "void mainCubemap(out vec4, in vec2, in vec3, in vec3)",
          vertex: COVER_FACES,
          declarations: "in vec3 shadertoy_ray;",
          body: "mainCubemap(color, gl_FragCoord.xy, vec3(0.0), normalize(shadertoy_ray));",
        },
      ];
    case "sound":
      return [sound("int, float", "iSampleOffset + index, time"), sound("float", "time")];
  }
}

export function preludeOf(
  { signature, declarations, body }: Pass,
  channels: readonly (ShadertoyChannel | null | undefined)[],
): string {
  const samplers = channels.map((type, i) =>
    type ? `uniform ${SAMPLER_TYPES[type]} iChannel${i};\n` : "",
  );
  return `${samplers.join("")}${declarations}
layout(location = 0) out vec4 shadertoy_color;
${signature};
void main() {
  vec4 color = vec4(0.0);
  ${body}
  shadertoy_color = color;
}
`;
}
