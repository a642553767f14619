# Several bodies in one file, with types and materials; see shapekit-asset(5).
version: 1
y_axis: up
bodies:
  - name: barrel
    type: dynamic
    density: 0.6
    friction: 0.4
    shapes:
      - type: poly
        vertices: [[-0.25, 0], [0.25, 0], [0.32, 0.45], [0.25, 0.9], [-0.25, 0.9], [-0.32, 0.45]]
  - name: table
    type: static
    position: [3, 0]
    shapes:
      - {type: box, size: [1.6, 0.08], center: [0, 0.74]}
      - {type: box, size: [0.08, 0.7], center: [-0.7, 0.35]}
      - {type: box, size: [0.08, 0.7], center: [0.7, 0.35]}
  - name: coin
    position: [3, 1.2]
    sensor: true
    shapes:
      - {type: circle, radius: 0.15}
