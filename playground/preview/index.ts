// The picture of the source's fragment shader. It is compiled to WGSL whatever the chosen output is,
// and drawn as its own API would have drawn it.
import { compile, mapCompilationInfo, ShaderError, type SourceMap } from "../../src/api/index.js";
import { element, make } from "../dom.js";
import { chosenEntryPoint, entryPointsOf, withoutComments } from "../source/entry-points.js";
import type { State } from "../state/state.js";
import { compileOptionsOf } from "../translate.js";
import { Pointer } from "./pointer.js";
import { FORMAT, NoPicture, Scene, type Shader } from "./scene.js";
import { SIDE } from "./textures.js";
import type { Uniform } from "./uniforms.js";

const ONLY_FRAGMENTS = "The preview draws fragment shaders.";
/** A tab that was hidden must not jump ahead. */
const LONGEST_FRAME_SECONDS = 0.25;

async function openDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new NoPicture("The preview needs WebGPU, which this browser does not offer.");
  // Anyone's shader may need anything.
  const requiredLimits: Record<string, number> = {};
  for (const name in adapter.limits)
    requiredLimits[name] = adapter.limits[name as keyof GPUSupportedLimits] as number;
  return adapter.requestDevice({
    requiredLimits,
    requiredFeatures: [...adapter.features] as GPUFeatureName[],
  });
}

/** The chosen entry point if it is a fragment shader, or else the source's first such. */
function shaderOf(state: State): Shader & { sourceMap: () => SourceMap } {
  const chosen = chosenEntryPoint(state);
  const isChosen =
    state.from === "hlsl" ? state.stage === "fragment" : chosen?.stage === "fragment";
  const fragment = isChosen
    ? chosen
    : entryPointsOf(state).find(({ stage }) => stage === "fragment");
  if (state.from === "glsl" ? state.stage !== "fragment" : !fragment)
    throw new NoPicture(ONLY_FRAGMENTS);
  const options = compileOptionsOf({
    ...state,
    to: "wgsl",
    stage: "fragment",
    entryPoint: fragment?.name,
  });
  const result = compile(state.source, {
    ...options,
    to: "wgsl",
    approximate: true,
    keepConventions: "canvas",
    points: false,
    minify: false,
  });
  const { code, reflection } = result;
  const [entry] = reflection.entryPoints;
  const hasVulkanVersion = /#\s*version\s+(?!100|300)\d/.test(withoutComments(state.source));
  const dialect = options.dialect ?? (hasVulkanVersion ? "vulkan" : "webgl");
  const countsUpwards = state.from === "glsl" && dialect !== "vulkan";
  return { code, reflection, entry, countsUpwards, sourceMap: () => result.sourceMap };
}

/** A browser's own words are about code that the user never wrote, so they are folded away. */
function explain(error: unknown): (Node | string)[] {
  if (error instanceof NoPicture) return [error.message];
  if (error instanceof ShaderError) {
    const { line, message } =
      error.diagnostics.find(({ severity }) => severity === "error") ?? error.diagnostics[0];
    return [`WebGPU cannot draw this shader. Line ${line}: ${message}.`];
  }
  const words = make(
    "details",
    {},
    make("summary", {}, "What the browser said"),
    (error as Error).message,
  );
  return ["This browser's WebGPU would not draw the shader.", words];
}

export class Preview {
  private readonly canvas = element<HTMLCanvasElement>("preview");
  private readonly animate = element<HTMLInputElement>("animate");
  private readonly pointer = new Pointer(this.canvas, () => (this.needsFrame = true));
  private device: Promise<GPUDevice> | undefined;
  private scene: Scene | undefined;
  private image: ImageBitmap | undefined;
  private values: State["uniforms"];
  /** Counts what was asked for, so that a slow shader does not replace a later one. */
  private generation = 0;
  private seconds = 0;
  private frames = 0;
  private needsFrame = false;

  constructor(private readonly onUniforms: (uniforms: readonly Uniform[]) => void) {
    this.animate.checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    new ResizeObserver(() => (this.needsFrame = true)).observe(this.canvas);
    void this.drawForever();
  }

  async show(state: State): Promise<void> {
    const generation = ++this.generation;
    this.values = state.uniforms;
    try {
      const scene = await this.sceneOf(shaderOf(state));
      if (generation === this.generation) this.replace(scene, []);
      else scene.destroy();
    } catch (error) {
      if (generation === this.generation) this.replace(undefined, explain(error));
    }
  }

  /** Takes the picture away. */
  stop(message: string): void {
    this.generation++;
    this.replace(undefined, [message]);
  }

  restart(): void {
    this.seconds = this.frames = 0;
    this.needsFrame = true;
  }

  setUniforms(values: State["uniforms"]): void {
    this.values = values;
    this.scene?.setUniforms(values);
    this.needsFrame = true;
  }

  /** For the 2D textures of the shaders that are shown from now on. */
  setImage(image: ImageBitmap): void {
    this.image = image;
  }

  private async sceneOf(shader: ReturnType<typeof shaderOf>): Promise<Scene> {
    const device = await (this.device ??= this.connect());
    const lacking = shader.reflection.requirements?.features.find(
      (name) => !device.features.has(name),
    );
    if (lacking)
      throw new NoPicture(`This shader needs WebGPU's ${lacking}, which this GPU lacks.`);
    const { image } = this;
    const scene = new Scene(device, shader, image && { image, flipY: shader.countsUpwards });
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code: shader.code });
    const loading = scene.load(module).catch((error: Error) => error);
    const errors = await Promise.all([device.popErrorScope(), loading]);
    if (!errors.some(Boolean)) return scene;
    scene.destroy();
    const complaints = mapCompilationInfo(await module.getCompilationInfo(), shader.sourceMap());
    if (complaints.some(({ severity }) => severity === "error")) throw new ShaderError(complaints);
    throw errors.find((error) => error instanceof NoPicture) ?? errors.find(Boolean);
  }

  private replace(scene: Scene | undefined, message: (Node | string)[]): void {
    this.scene?.destroy();
    this.scene = scene;
    this.setUniforms(this.values);
    this.canvas.style.visibility = scene ? "" : "hidden";
    element("preview-message").replaceChildren(...message);
    this.onUniforms(scene?.uniforms ?? []);
  }

  private get context(): GPUCanvasContext {
    return this.canvas.getContext("webgpu") as GPUCanvasContext;
  }

  private async connect(): Promise<GPUDevice> {
    const device = await openDevice();
    this.context.configure({ device, format: FORMAT });
    device.onuncapturederror = ({ error }) => this.replace(undefined, explain(error));
    void device.lost.then(() => {
      this.device = undefined;
      this.stop("The GPU gave up, perhaps on a long loop. An edit tries again.");
    });
    return device;
  }

  private async drawForever(): Promise<never> {
    const { canvas, animate } = this;
    for (let last = performance.now(); ;) {
      const now = await new Promise<number>(requestAnimationFrame);
      const elapsed = Math.min(Math.max(now - last, 0) / 1000, LONGEST_FRAME_SECONDS);
      last = now;
      if (!this.scene || !(animate.checked || this.needsFrame)) continue;
      this.needsFrame = false;
      const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
      const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
      if (width !== canvas.width || height !== canvas.height)
        Object.assign(canvas, { width, height });
      this.scene.draw(this.context.getCurrentTexture(), {
        width,
        height,
        seconds: this.seconds,
        secondsSinceLast: elapsed,
        number: this.frames,
        textureSize: this.image ? [this.image.width, this.image.height] : [SIDE, SIDE],
        ...this.pointer.read(width, height, this.scene.shader.countsUpwards),
      });
      if (animate.checked) {
        this.seconds += elapsed;
        this.frames++;
      }
      // A slow shader must not queue frames faster than the GPU draws them.
      await (await this.device)?.queue.onSubmittedWorkDone().catch(() => {});
    }
  }
}
