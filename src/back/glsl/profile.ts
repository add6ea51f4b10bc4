// The kinds of GLSL that can be written, and what each of them has.

export interface Profile {
  /** As messages say it. */
  readonly name: string;
  readonly isEs: boolean;
  /** As in `#version`, or `VULKAN`. */
  readonly version: number;
}

/** Vulkan's GLSL is 4.60 and more, so it counts as a later desktop version. */
const VULKAN = 1000;

export const VULKAN_GLSL: Profile = { name: "GLSL", isEs: false, version: VULKAN };
export const WEBGL_2: Profile = { name: "WebGL 2", isEs: true, version: 300 };

/** The first desktop version and the first ES version that have each. A key completes "has no ...". */
const FEATURES = {
  "arrays of arrays": [430, 310],
  "arrays as operands": [120, 310],
  "bit functions": [400, 310],
  "blocks of varyings": [150, 320],
  demotion: [VULKAN],
  "depth layouts": [420],
  "derivative control": [450],
  "descriptor sets": [VULKAN],
  "fused multiplication": [400, 320],
  gathers: [400, 310],
  "indexed arrays of resources": [400, 320],
  "locations of varyings": [410, 310],
  "mix of integers": [450, 310],
  "modes of stages": [420, 310],
  "offsets of members": [440],
  precise: [400, 320],
  printing: [VULKAN],
  "separate samplers": [VULKAN],
  "shadow levels": [VULKAN],
  "specialization constants": [VULKAN],
  "storage buffers": [430, 310],
  subgroups: [VULKAN],
} satisfies Record<string, number[]>;

export type Feature = keyof typeof FEATURES;

/** What is not in the table only Vulkan has. */
export function profileHas({ isEs, version }: Profile, feature: string): boolean {
  const versions: number[] = FEATURES[feature as Feature] ?? [VULKAN];
  return version >= (versions[Number(isEs)] ?? Infinity);
}

export const versionDirective = ({ isEs, version }: Profile): string =>
  `#version ${version === VULKAN ? 460 : version}${isEs ? " es" : ""}`;
