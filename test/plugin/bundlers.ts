// Each of these gives the bundle of a workspace's main.js, as an ES module.
import { promisify } from "node:util";
import { rspack } from "@rspack/core";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import forEsbuild from "spirant/esbuild";
import forRollup from "spirant/rollup";
import forRspack from "spirant/rspack";
import forVite from "spirant/vite";
import forWebpack from "spirant/webpack";
import * as vite from "vite";
import webpack from "webpack";
import type { Workspace } from "../support/command.js";

const likeWebpack =
  (bundler, plugin) =>
  async (workspace: Workspace, options, alias = {}) => {
    const stats = await promisify(bundler)({
      context: workspace.folder,
      entry: "./main.js",
      mode: "production",
      optimization: { minimize: false },
      experiments: { outputModule: true },
      output: {
        path: workspace.path("out"),
        filename: "main.mjs",
        module: true,
        library: { type: "module" },
      },
      resolve: { alias },
      plugins: [plugin(options)],
    });
    if (stats.hasErrors()) throw new Error(stats.toString("errors-only"));
    return workspace.text("out/main.mjs");
  };

export const BUNDLERS = {
  async Rollup(workspace: Workspace, options, alias = {}) {
    const aliases = {
      name: "aliases",
      resolveId: (id) => alias[id.split("/")[0]]?.concat(id.slice(id.indexOf("/"))),
    };
    // Rollup's root is the current folder.
    const before = process.cwd();
    process.chdir(workspace.folder);
    const plugins = [aliases, forRollup(options)];
    process.chdir(before);
    const bundle = await rollup({ input: workspace.path("main.js"), plugins });
    return (await bundle.generate({})).output[0].code;
  },
  async esbuild(workspace: Workspace, options, alias = {}) {
    const { outputFiles } = await esbuild.build({
      absWorkingDir: workspace.folder,
      entryPoints: ["main.js"],
      bundle: true,
      format: "esm",
      write: false,
      logLevel: "silent",
      alias,
      plugins: [forEsbuild(options)],
    });
    return outputFiles[0].text;
  },
  async Vite(workspace: Workspace, options, alias = {}, config = {}) {
    const [{ output }] = await vite.build({
      root: workspace.folder,
      logLevel: "silent",
      build: { write: false, lib: { entry: "main.js", formats: ["es"], fileName: "out" } },
      resolve: { alias },
      plugins: [forVite(options)],
      ...config,
    });
    return output[0].code;
  },
  webpack: likeWebpack(webpack, forWebpack),
  Rspack: likeWebpack(rspack, forRspack),
};
