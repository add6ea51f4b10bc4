// A WebGL pair whose stages, compiled apart, would swap their varyings and overlap their uniforms.
import { link } from "../../src/api/index.js";

export const VERTEX = `attribute vec2 corner;
uniform vec4 offset;
varying vec2 near;
varying vec2 far;
void main() { near = corner; far = -corner; gl_Position = vec4(corner, 0.0, 1.0) + offset; }`;

export const FRAGMENT = `precision highp float;
uniform vec4 paint;
varying vec2 far;
varying vec2 near;
void main() { gl_FragColor = paint * vec4(near, far); }`;

export const linked = (vertex = VERTEX, fragment = FRAGMENT) =>
  link({ vertex, fragment }, { from: "glsl", to: "wgsl" });
