// Types into a shader through `spirant lsp`, as an editor would. Run it on a quiet machine.
//
//   node --expose-gc bench/editor.js            shaders with 400 KB of made-up headers, and memory
//   node --expose-gc bench/editor.js FILE...    your own shaders, with their spirant.json
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createLanguageService } from "spirant/service";
import { StreamMessageReader } from "vscode-languageserver/node";

const HEADER_BYTES = 400_000;
const HEADER_COUNT = 20;
const WARM_UP = 60;
const KEY_PRESSES = 66;
const EDITS = 10_000;

const root = fileURLToPath(new URL("..", import.meta.url));

/** Every line of these is active and is code, which is harder than a real project's comments and `#if`s. */
const cLike = (n) => `struct Surface${n} { vec3 normal; vec3 albedo; float roughness; };
#define BIAS_${n} 0.${n}1
float spread${n}(float cosine, float roughness) {
  float squared = roughness * roughness;
  float base = cosine * cosine * (squared - 1.0) + 1.0;
  return squared / max(3.14159 * base * base, BIAS_${n});
}
vec3 shade${n}(Surface${n} surface, vec3 toEye, vec3 toLight) {
  vec3 sum = vec3(0.0, 0.0, 0.0);
  for (int i = 0; i < 4; i++) {
    vec3 between = normalize(toEye + toLight * float(i));
    float cosine = clamp(dot(surface.normal, between), 0.0, 1.0);
    if (cosine > BIAS_${n}) sum += surface.albedo.rgb * spread${n}(cosine, surface.roughness);
  }
  return sum;
}
`;

const wgslPart = (n) => `struct Surface${n} { normal: vec3f, albedo: vec3f, roughness: f32 }
const BIAS_${n} = 0.${n}1;
fn spread${n}(cosine: f32, roughness: f32) -> f32 {
  let squared = roughness * roughness;
  let base = cosine * cosine * (squared - 1.0) + 1.0;
  return squared / max(3.14159 * base * base, BIAS_${n});
}
fn shade${n}(surface: Surface${n}, toEye: vec3f, toLight: vec3f) -> vec3f {
  var sum = vec3f(0.0, 0.0, 0.0);
  for (var i = 0; i < 4; i++) {
    let between = normalize(toEye + toLight * f32(i));
    let cosine = clamp(dot(surface.normal, between), 0.0, 1.0);
    if (cosine > BIAS_${n}) { sum += surface.albedo.rgb * spread${n}(cosine, surface.roughness); }
  }
  return sum;
}
`;

const MADE_UP = {
  "main.frag": [
    cLike,
    "#version 450\nINCLUDESlayout(location = 0) out vec4 color;\nvoid main() {\n  Surface1 s = Surface1(gl_FragCoord.xyz, vec3(1), 0.5);\n  color.rgb = shade1(s, s.normal, s.albedo);\n}\n",
  ],
  "main.frag.hlsl": [
    (n) => cLike(n).replaceAll("vec3", "float3"),
    "INCLUDESvoid main(float3 at : AT, out float3 color : SV_Target) {\n  Surface1 s = { at, at, 0.5 };\n  color = shade1(s, s.normal, s.albedo);\n}\n",
  ],
  "main.wgsl": [
    wgslPart,
    "INCLUDES@fragment fn main(@location(0) at: vec3f) {\n  let s = Surface1(at, at, 0.5);\n  _ = shade1(s, s.normal, s.albedo);\n}\n",
  ],
};

function madeUpShaders() {
  const folder = fs.mkdtempSync(join(tmpdir(), "spirant-bench-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true }));
  return Object.entries(MADE_UP).map(([name, [part, main]]) => {
    let count = 0;
    const includes = Array.from({ length: HEADER_COUNT }, (_, i) => {
      let text = "";
      while (text.length < HEADER_BYTES / HEADER_COUNT) text += part(++count);
      fs.writeFileSync(join(folder, `${name}.${i}.inc`), text);
      return `#include "${name}.${i}.inc"\n`;
    });
    fs.writeFileSync(join(folder, name), main.replace("INCLUDES", includes.join("")));
    return join(folder, name);
  });
}

/** Nearly every text on the way has an error, as when a person types. */
const lineFor = (path) => `${path.endsWith(".wgsl") ? "let" : "float"} typed = max(0.5, sin(1.0));`;

function summary(times) {
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  return `${sorted[sorted.length >> 1].toFixed(1)} (${sorted[Math.floor(sorted.length * 0.95)].toFixed(1)})`;
}

function frame(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  return `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

/** In milliseconds, of a process's main thread. Unlike the clock, it leaves out other programs. Linux only. */
function busyTime(pid) {
  const path = `/proc/${pid}/schedstat`;
  return fs.existsSync(path) ? parseInt(fs.readFileSync(path, "utf8")) / 1e6 : NaN;
}

async function typeInto(path) {
  const server = spawn(process.execPath, [join(root, "dist/cli.cjs"), "lsp"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const awaited = new Map();
  new StreamMessageReader(server.stdout).listen((message) => {
    for (const [fits, done] of awaited) if (fits(message) && awaited.delete(fits)) done(message);
  });
  const next = (fits) => new Promise((done) => awaited.set(fits, done));
  // A key press and its request leave in one write, so that the order of processes plays no part.
  const send = (...messages) => server.stdin.write(messages.map(frame).join(""));
  const uri = pathToFileURL(path).href;
  const published = (version) =>
    next(({ params }) => params?.diagnostics && params.version === version);

  const lines = fs.readFileSync(path, "utf8").split("\n");
  const line = lines.findLastIndex((each) => each.startsWith("}"));
  const started = performance.now();
  const opened = published(0);
  const textDocument = {
    uri,
    languageId: "",
    version: 0,
    text: lines.toSpliced(line, 0, "").join("\n"),
  };
  send(
    {
      id: 0,
      method: "initialize",
      params: { capabilities: {}, rootUri: pathToFileURL(dirname(path)).href },
    },
    { method: "textDocument/didOpen", params: { textDocument } },
  );
  const error = (await opened).params.diagnostics.find(({ severity }) => severity === 1);
  if (error) throw new Error(`${path}: ${error.message}`);
  const first = performance.now() - started;

  const work = [];
  let version = 0;
  let typed = "";
  /** Gives the time until the diagnostics come, or else the completion that is asked for with the key. */
  async function press(asksForCompletion) {
    const range = { start: { line, character: 0 }, end: { line, character: typed.length } };
    typed = lineFor(path).slice(0, (typed.length % lineFor(path).length) + 1);
    const checked = published(++version);
    const busy = busyTime(server.pid);
    const start = performance.now();
    const change = { textDocument: { uri, version }, contentChanges: [{ range, text: typed }] };
    const messages = [{ method: "textDocument/didChange", params: change }];
    const params = { textDocument: { uri }, position: { line, character: typed.length } };
    if (asksForCompletion)
      messages.push({ id: version, method: "textDocument/completion", params });
    const answered = asksForCompletion ? next(({ id }) => id === version) : checked;
    send(...messages);
    await answered;
    const time = performance.now() - start;
    await checked;
    if (!asksForCompletion) work.push(busyTime(server.pid) - busy);
    return time;
  }

  const times = [[], []];
  for (const kind of [0, 1])
    for (let i = 0; i < WARM_UP + KEY_PRESSES; i++) times[kind].push(await press(kind === 1));
  server.kill();
  return {
    shader: basename(path),
    "start to first diagnostics": first.toFixed(0),
    diagnostics: summary(times[0]),
    "of which work": summary(work),
    completion: summary(times[1]),
  };
}

/** The heap after each fifth of the edits, in MB. Each edit has new names, and is asked about. */
function memoryOver(name) {
  const service = createLanguageService({
    read: (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : undefined),
  });
  const path = join(root, "examples", name).replaceAll("\\", "/");
  const text = fs.readFileSync(path, "utf8");
  const at = text.lastIndexOf("}");
  const sizes = { shader: name };
  for (let edit = 1; edit <= EDITS; edit++) {
    const line = lineFor(name).replace("typed", `typed${edit}`).replace("0.5", `0.${edit}`);
    const typed = line.slice(0, (edit % line.length) + 1);
    service.update(path, text.slice(0, at) + typed + text.slice(at));
    service.diagnostics(path);
    service.completions(path, at + typed.length);
    if (edit % (EDITS / 5) > 0) continue;
    globalThis.gc();
    sizes[`${edit} edits`] = (process.memoryUsage().heapUsed / 1e6).toFixed(1);
  }
  return sizes;
}

const given = process.argv.slice(2).map((path) => resolve(path));
console.log(`${cpus()[0].model}, Node ${process.versions.node}`);
console.log("Milliseconds from a key press to the answer: the median, and the 95th percentile");
const rows = [];
for (const path of given.length > 0 ? given : madeUpShaders()) rows.push(await typeInto(path));
console.table(rows);
if (given.length === 0) {
  console.log("The heap, in MB");
  console.table(["lit.frag", "cells.frag.hlsl", "julia.wgsl"].map(memoryOver));
}
