outline.geom:8:6: error: Metal output has no geometry stage
    8 | void main() {
      |      ^^^^
