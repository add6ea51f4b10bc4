// Runs in the example's own page.

/** The colours after that many frames, at places that count from the bottom left. */
export async function coloursAfter(frames, places) {
  const { draw } = await import("../../../examples/shadertoy-trail/main.js");
  const canvas = document.querySelector("canvas");
  for (let frame = 0; frame < frames; frame++) draw();
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  return places.map(([x, y]) => [...context.getImageData(x, canvas.height - 1 - y, 1, 1).data]);
}
