include:
  - "*.tscn"
  - {files: "*.tmx", scale: 0.5, layer: walls, thickness: 8, tolerance: 4}
  - {files: [props/*.tmx, props/*.tmj], class: [prop, rock], property: heavy=true, solid: true}
  - {files: "*.ldtk", level: Depths, values: [rock, 2]}
  - {files: frames.png, grid: 32x16, origin: bottom}
gap: 4
lip: 2
baseline: baseline.json
rules: {detached-shape: error, far-from-origin: off, starts-outside-limits: error, unsupported: off}
