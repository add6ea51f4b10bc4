import { compile, reflect } from "../../src/api/index.js";

const withVersion = (source: string) => `#version 460\n${source}`;

export const ofGlsl = (source: string, stage = "fragment") =>
  reflect(withVersion(source), { from: "glsl", stage });

export const compiled = (source: string, to: string, options = {}) =>
  compile(withVersion(source), { from: "glsl", to, stage: "fragment", ...options });

export const named = (items, name: string) => items.find((item) => item.name === name);

/** The named fields of each item, as one string each. */
export const fields = (items, ...keys: string[]) =>
  items.map((item) =>
    keys
      .map((key) => item[key])
      .filter((value) => value !== undefined)
      .join(" "),
  );
