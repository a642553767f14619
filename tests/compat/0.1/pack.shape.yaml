version: 1
y_axis: down
max_vertices: 12
bodies:
  - name: lamp
    type: kinematic
    position: [3, -0.1]
    angle: 0.25
    density: 2
    friction: 0.4
    restitution: 0.5
    sensor: false
    shapes:
      - {type: box, size: [0.5, 2], center: [0, 1], scale: [-1, 2], angle: 0.125, friction: 0.75}
      - {type: poly, vertices: [[0, 0], [0, 1], [1.5, 0]], offset: [0.001, 2], scale: [3, 4], angle: -1}
      - {type: circle, radius: 1.5, center: [0, 2], sensor: true}
  - name: "bälle"
    shapes:
      - {type: circle, radius: 0.5, center: [0, 0]}
