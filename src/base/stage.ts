/** Each stage, with the file suffix that names it. */
export const STAGE_SUFFIXES = {
  vertex: "vert",
  "tess-control": "tesc",
  "tess-evaluation": "tese",
  geometry: "geom",
  fragment: "frag",
  compute: "comp",
  task: "task",
  mesh: "mesh",
  "ray-generation": "rgen",
  intersection: "rint",
  "any-hit": "rahit",
  "closest-hit": "rchit",
  miss: "rmiss",
  callable: "rcall",
} as const;

export type Stage = keyof typeof STAGE_SUFFIXES;

export const allStages = (): Stage[] => Object.keys(STAGE_SUFFIXES) as Stage[];

/** In the order in which data flows. The other stages have no varyings. */
export const PIPELINE: readonly Stage[] = [
  "task",
  "mesh",
  "vertex",
  "tess-control",
  "tess-evaluation",
  "geometry",
  "fragment",
];

/** Understands `lit.frag`, `LIT.FRAG` and `lit.frag.glsl`. */
export function stageOfFileName(fileName: string): Stage | undefined {
  const suffix = /\.(\w+?)(\.[gh]lsl)?$/.exec(fileName.toLowerCase())?.[1];
  return allStages().find((stage) => STAGE_SUFFIXES[stage] === suffix);
}
