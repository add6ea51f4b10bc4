// Adds to a reflection what a host needs to know in OpenGL's terms.

import type { Reflection } from "../../reflect/reflection.js";
import { resourceKind } from "../../reflect/resources.js";
import { Names } from "../text/print/names.js";
import { GlslContext } from "./context.js";
import { uniformsOf } from "./loose-uniforms.js";

export function withOpenGlPlaces(
  context: GlslContext,
  names: Names,
  reflection: Reflection,
): Reflection {
  const { module, units, loosened } = context;
  const variables = module.globals.filter(({ type }) => resourceKind(type));
  const parts = new Set([...loosened.values()].flat());
  reflection.resources = reflection.resources.flatMap((resource, i) => {
    const variable = variables[i];
    if (parts.has(variable)) return [];
    if (loosened.has(variable))
      return { ...resource, uniforms: uniformsOf(context, names, variable, resource.type) };
    return units.has(variable) ? { ...resource, unit: units.get(variable) } : resource;
  });
  return reflection;
}
