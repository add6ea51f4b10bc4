outline.geom:8:6: error: WebGPU has no geometry stage
    8 | void main() {
      |      ^^^^
