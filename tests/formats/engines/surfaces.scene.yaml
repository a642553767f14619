# Each dynamic body ends on the floor or on a ledge, by one rule of surfaces or filters.
duration: 4
shapes:
  floor: {text: "box 100 2 30 -1 1 1 0"}
  ledge: {text: "box 6 0.2 0 -0.1 1 1 0"}
  crate: {text: "box 1 1 0 0.5 1 1 0"}
  hero: {capsule: {radius: 0.4, height: 1.8}}
  step: {text: "poly 3 0 0 1 1 0  0 0  2 0  2 0.5"}
filters:
  twins: {sub_groups: 1}
bodies:
  - {name: floor, shape: floor, type: static, collides_with: all}
  - {name: ledge, shape: ledge, type: static, position: [0, 3], one_way: true}
  - {name: jumper, shape: hero, position: [-1, 1], velocity: [0, 9], fixed_rotation: true}
  - {name: lander, shape: crate, position: [1.5, 4]}
  - {name: low, shape: ledge, type: static, position: [10, 3], one_way: true}
  - {name: short, shape: crate, position: [10, 0], velocity: [0, 6.9]}
  - {name: belt, shape: ledge, type: static, position: [20, 3], surface_velocity: [0.5, 0]}
  - {name: cargo, shape: crate, position: [19, 3]}
  - {name: glass, shape: ledge, type: static, position: [30, 3], belongs_to: [2], collides_with: all}
  - {name: ghost, shape: crate, position: [29, 3.5]}
  - {name: solid, shape: crate, position: [31, 3.5], collides_with: [1, 2]}
  - {name: gate, shape: ledge, type: static, position: [40, 3], sensor: true}
  - {name: visitor, shape: crate, position: [40, 3.5]}
  - {name: twin, shape: crate, position: [50, 0.1], filter: {table: twins, group_id: 7},
     repeat: {count: 2, offset: [0.2, 1.5]}}
