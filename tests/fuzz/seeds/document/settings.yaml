y_axis: down
max_vertices: 6
target: box2d
scale: 0.5
exclude: ["old/**", "*.bak.shape"]
rules: {sliver: off, degrees: error}
