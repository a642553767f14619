version: 2
y_axis: down
max_vertices: 12
bodies:
  - name: belt
    type: static
    position: [3, -0.1]
    friction: 0.4
    one_way: [0, -1]
    surface_velocity: [2.5, 0]
    shapes:
      - {type: box, size: [4, 0.5], center: [0, 0], one_way: false}
      - {type: box, size: [1, 0.5], center: [3, 0], density: 2, friction: 0.1, restitution: 0.5, sensor: false, one_way: [1, 0], surface_velocity: [0, -0.001]}
      - {type: circle, radius: 1.5, center: [0, 0]}
  - name: "bälle"
    shapes:
      - {type: circle, radius: 0.5, center: [0, 0]}
