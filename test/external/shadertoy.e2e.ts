// Each of Shadertoy's passes, by value on Dawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bindGroups, linkShadertoy, renderPipeline } from "../../src/api/index.js";
import { dawnDevice, readBuffer, validated } from "../support/dawn.js";

const format = "rgba32float";

/** Draws each layer of a new texture. `pixel` gives the four floats at a column and a row in memory. */
async function draw(program, resources, [width, height, layers = 1]: number[]) {
  const bytesPerRow = 256 * Math.ceil(width / 16);
  const { texture, buffer } = await validated((device) => {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
    const size = [width, height, layers];
    const texture = device.createTexture({
      size,
      format,
      usage: RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC,
    });
    const unfilterable = Object.keys(resources).filter((name) => name.startsWith("iChannel"));
    const pipeline = device.createRenderPipeline(
      renderPipeline(device, program, { targets: [format], unfilterable }),
    );
    const groups = bindGroups(device, pipeline, program, resources);
    const encoder = device.createCommandEncoder();
    for (let layer = 0; layer < layers; layer++) {
      const view = texture.createView({ dimension: "2d", baseArrayLayer: layer });
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }],
      });
      pass.setPipeline(pipeline);
      groups.forEach((group, i) => pass.setBindGroup(i, group));
      pass.draw(3, 1, 3 * layer);
      pass.end();
    }
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage });
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    return { texture, buffer };
  });
  const bytes = await readBuffer(buffer);
  const pixel = (x: number, y: number) => [...new Float32Array(bytes, y * bytesPerRow + 16 * x, 4)];
  return { texture, pixel };
}

const PLACE = "void mainImage(out vec4 c, vec2 p) { c += vec4(p, dFdy(p.y), 0.25); }";

test("an image counts rows from the bottom and is opaque, and a buffer keeps rows and alpha", async () => {
  const image = await draw(linkShadertoy(PLACE), { canvas: { height: 4 } }, [4, 4]);
  assert.deepEqual(image.pixel(1, 0), [1.5, 3.5, 1, 1]);
  const buffer = await draw(linkShadertoy(PLACE, { pass: "buffer" }), {}, [4, 4]);
  assert.deepEqual(buffer.pixel(1, 0), [1.5, 0.5, 1, 0.25]);
});

test("a failed assertion paints its pixel", async () => {
  const source = `void mainImage(out vec4 c, vec2 p) {
    c = vec4(0.5); st_assert(p.x > 1.0); st_assert(p.x < 1.0 || p.x > 4.0, int(p.x));
  }`;
  const { pixel } = await draw(linkShadertoy(source), { canvas: { height: 1 } }, [5, 1]);
  assert.deepEqual(
    [0, 1, 2, 3, 4].map((x) => pixel(x, 0).join()),
    ["1,0,0,1", "0,1,0,1", "0,0,1,1", "1,1,0,1", "0.5,0.5,0.5,1"],
  );
});

test("a cubemap pass holds each ray where a lookup along it finds it", async () => {
  const source =
    "void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 ray) { c = vec4(from + ray, p.x + 10.0 * p.y); }";
  const cube = await draw(linkShadertoy(source, { pass: "cubemap" }), {}, [4, 4, 6]);
  assert.equal(cube.pixel(1, 2)[3], 26.5);
  // The middle of one texel of each face, which no mirroring or turn leaves in place.
  const rays = [
    [4, 1, 3],
    [-4, 1, 3],
    [1, 4, 3],
    [1, -4, 3],
    [1, 3, 4],
    [1, 3, -4],
  ];
  const lookUp = linkShadertoy(
    `const vec3 RAYS[] = vec3[](${rays.map((ray) => `vec3(${ray})`)});
     void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, RAYS[int(p.x)]); }`,
    { pass: "buffer", channels: [null, null, "cube"] },
  );
  const iChannel2 = { texture: cube.texture, sampler: (await dawnDevice()).createSampler() };
  const { pixel } = await draw(lookUp, { iChannel2 }, [6, 1]);
  rays.forEach((ray, face) => {
    const found = pixel(face, 0)
      .slice(0, 3)
      .map((each) => Number((each * Math.hypot(...ray)).toFixed(3)));
    assert.deepEqual(found, ray);
  });
});

test("a sound pass gives each sample's number and time, in either signature", async () => {
  const Uniforms = { iSampleRate: 4096, iSampleOffset: 1024, iTimeOffset: 0.25 };
  const play = (source: string) =>
    draw(linkShadertoy(source, { pass: "sound" }), { Uniforms }, [512, 2]);
  const present = await play(
    "vec2 mainSound(int samp, float time) { return vec2(float(samp) / -2048.0, time); }",
  );
  assert.deepEqual(present.pixel(256, 1), [-1792 / 2048, 0.25 + 768 / 4096, 0, 1]);
  const older = await play("vec2 mainSound(float time) { return vec2(time, -3); }");
  assert.deepEqual(older.pixel(256, 1), [0.25 + 768 / 4096, -1, 0, 1]);
});
