// Types for a shader import until the plugin has written the shader's own `.d.ts`.
// Use it with `/// <reference types="spirant/client" />`.

declare module "spirant:shader" {
  export const code: string;
  export default code;
  export const reflection: import("spirant").Reflection;
  /** Only a shader that is linked has it: both stages, and one reflection for the two. */
  export const program: {
    vertex: { code: string; reflection: import("spirant").Reflection };
    fragment: { code: string; reflection: import("spirant").Reflection };
    reflection: import("spirant").Reflection;
  };
}
declare module "*?alone" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.vert" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.frag" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.comp" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.glsl" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.essl" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.hlsl" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.wgsl" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.spv" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.spvasm" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.vs" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*.fs" {
  export * from "spirant:shader";
  export { default } from "spirant:shader";
}
declare module "*?to=source" {
  export const code: string;
  export default code;
}
