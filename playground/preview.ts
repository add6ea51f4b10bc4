import { compile, ShaderError } from "../src/api/index.js";
import { FORMAT, Scene } from "./scene.js";
import type { State } from "./state.js";
import { optionsOf } from "./translate.js";

async function openDevice(): Promise<GPUDevice> {
  const adapter = await navigator.gpu?.requestAdapter();
  if (!adapter) throw new Error("The preview needs WebGPU, which this browser does not offer.");
  return adapter.requestDevice();
}

/** Keeps the canvas showing the last fragment shader that compiled. */
export class Preview {
  private device: Promise<GPUDevice> | undefined;
  private scene: Scene | undefined;
  /** Counts calls of `show`, so that a slow one does not replace a later one. */
  private generation = 0;
  private seconds = 0;
  private pointer: [number, number] = [0, 0];
  private needsFrame = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly message: HTMLElement,
    private readonly animate: HTMLInputElement,
  ) {
    animate.checked = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    new ResizeObserver(() => (this.needsFrame = true)).observe(canvas);
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      this.pointer = [offsetX * devicePixelRatio, offsetY * devicePixelRatio];
      this.needsFrame = true;
    };
    void this.drawForever();
  }

  async show(state: State): Promise<void> {
    const generation = ++this.generation;
    let scene: Scene | undefined;
    let message = "";
    try {
      const { code, reflection } = compile(state.source, { ...optionsOf(state), to: "wgsl" });
      const entry = reflection.entryPoints.find(({ stage }) => stage === "fragment");
      if (!entry) throw new Error("The preview draws fragment shaders.");
      scene = new Scene(await (this.device ??= this.connect()));
      await scene.load(code, reflection, entry);
    } catch (error) {
      message =
        error instanceof ShaderError ? error.diagnostics[0].message : (error as Error).message;
      scene?.destroy();
      scene = undefined;
    }
    if (generation === this.generation) this.replace(scene, message);
    else scene?.destroy();
  }

  private replace(scene: Scene | undefined, message: string): void {
    this.scene?.destroy();
    this.scene = scene;
    this.needsFrame = true;
    this.message.textContent = message;
    this.message.hidden = message === "";
  }

  private get context(): GPUCanvasContext {
    return this.canvas.getContext("webgpu") as GPUCanvasContext;
  }

  private async connect(): Promise<GPUDevice> {
    const device = await openDevice();
    this.context.configure({ device, format: FORMAT });
    void device.lost.then(() => {
      this.device = undefined;
      this.replace(undefined, "The GPU gave up, perhaps on a long loop. An edit tries again.");
    });
    return device;
  }

  private async drawForever(): Promise<never> {
    const { canvas, animate } = this;
    for (let last = performance.now(); ;) {
      const now = await new Promise<number>(requestAnimationFrame);
      if (animate.checked) this.seconds += (now - last) / 1000;
      last = now;
      if (!this.scene || !(animate.checked || this.needsFrame)) continue;
      this.needsFrame = false;
      const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
      const height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
      if (width !== canvas.width || height !== canvas.height)
        Object.assign(canvas, { width, height });
      const { seconds, pointer } = this;
      this.scene.draw(this.context.getCurrentTexture(), { width, height, seconds, pointer });
      // A slow shader must not queue frames faster than the GPU draws them.
      await (await this.device)?.queue.onSubmittedWorkDone().catch(() => {});
    }
  }
}
