y_axis: down
max_vertices: 12
target: box2d
scale: 0.5
exclude: [old/]
rules: {sliver: off}
