# A car drives over a bridge of planks and ropes, and brakes at a flag.
# A heavier one breaks the bridge: try --set bodies.hull.mass=3000.
version: 1
duration: 9
shapes:
  banks: {text: "box 7 4 -3.5 -2 1 1 0  box 9 4 14.6 -2 1 1 0"}
  plank: {text: "box 0.9 0.12 0 0 1 1 0"}
  hull: {text: "box 2.8 0.45 0 0 1 1 0  poly 4 0 0 1 1 0  -1.1 0.225  0.7 0.225  0.25 0.7  -0.9 0.7"}
  tyre: {text: "circle 0.38 0 0"}
  flag: {text: "box 0.1 2.4 0 1.2 1 1 0  poly 3 0 0 1 1 0  0.05 1.8  0.9 2.1  0.05 2.4"}
bodies:
  - {name: banks, shape: banks, type: static}
  - {name: flag, shape: flag, type: static, position: [15, 0], sensor: true}
  - {name: plank, shape: plank, position: [0.55, -0.06], mass: 15, damping: 3,
     repeat: {count: 10, offset: [1, 0]}}
  - name: hull
    shape: hull
    position: [-4.5, 0.85]
    mass: 400
    actions:
      - {at: 1, motor: rear, speed: -10}
      - {at: 1, motor: front, speed: -10}
      - {on_hit: flag, motor: rear, speed: 0}
      - {on_hit: flag, motor: front, speed: 0}
  - {name: tyre, shape: tyre, position: [-5.4, 0.38], mass: 25, friction: 1.2,
     repeat: {count: 2, offset: [1.8, 0]}}
x-wheel: &wheel
  type: wheel
  a: hull
  axis: [0, 1]
  limits: [-0.1, 0.2]
  spring: {hertz: 8, damping_ratio: 0.7}
  motor: {max_torque: 500}
# Each rope spans a gap of 0.1, and has 0.01 of slack.
x-rope: &rope {type: distance, limits: [0, 0.11], break_force: 60000}
joints:
  - {<<: *wheel, name: rear, b: tyre#0, anchor: [-5.4, 0.38]}
  - {<<: *wheel, name: front, b: tyre#1, anchor: [-3.6, 0.38]}
  - {<<: *rope, a: banks, b: plank#0, anchor_a: [0, -0.06], anchor_b: [0.1, -0.06]}
  - {<<: *rope, a: plank#0, b: plank#1, anchor_a: [1, -0.06], anchor_b: [1.1, -0.06]}
  - {<<: *rope, a: plank#1, b: plank#2, anchor_a: [2, -0.06], anchor_b: [2.1, -0.06]}
  - {<<: *rope, a: plank#2, b: plank#3, anchor_a: [3, -0.06], anchor_b: [3.1, -0.06]}
  - {<<: *rope, a: plank#3, b: plank#4, anchor_a: [4, -0.06], anchor_b: [4.1, -0.06]}
  - {<<: *rope, a: plank#4, b: plank#5, anchor_a: [5, -0.06], anchor_b: [5.1, -0.06]}
  - {<<: *rope, a: plank#5, b: plank#6, anchor_a: [6, -0.06], anchor_b: [6.1, -0.06]}
  - {<<: *rope, a: plank#6, b: plank#7, anchor_a: [7, -0.06], anchor_b: [7.1, -0.06]}
  - {<<: *rope, a: plank#7, b: plank#8, anchor_a: [8, -0.06], anchor_b: [8.1, -0.06]}
  - {<<: *rope, a: plank#8, b: plank#9, anchor_a: [9, -0.06], anchor_b: [9.1, -0.06]}
  - {<<: *rope, a: plank#9, b: banks, anchor_a: [10, -0.06], anchor_b: [10.1, -0.06]}
expect:
  - {touch: [hull, flag], by: 7}
  - {never_break: "*"}
  - {never_touch: [hull, plank]}
  - {at_rest: hull}
