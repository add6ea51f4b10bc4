/** The source of each file that the package exports. */
export const ENTRY_POINTS = {
  index: "src/api/index.ts",
  "glsl-to-spirv": "src/api/glsl-to-spirv.ts",
  "glsl-to-wgsl": "src/api/glsl-to-wgsl.ts",
  glslang: "src/api/glslang.ts",
  reflection: "src/api/reflection-helpers.ts",
  service: "src/service/index.ts",
  shadertoy: "src/api/shadertoy.ts",
  spirv: "src/api/spirv.ts",
  vite: "src/plugin/vite.ts",
  "vite-plugin-glsl": "src/plugin/vite-plugin-glsl.ts",
  esbuild: "src/plugin/esbuild.ts",
  webpack: "src/plugin/webpack.ts",
  "webpack-loader": "src/plugin/webpack-loader.ts",
};
