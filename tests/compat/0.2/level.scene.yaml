# A scene with every key that release 0.2 added. Its expectations hold in any sound engine.
version: 1
duration: 3
levels:
  - {file: map.tmx, scale: 0.03125, layer: walls, thickness: 8, tolerance: 4}
  - {file: map.tmx, scale: 0.03125, class: prop, property: heavy=true, solid: true}
  - {file: caves.ldtk, scale: 0.0625, level: Depths, values: [rock]}
  - {file: frames.png, scale: 0.03125, grid: 128x32, origin: bottom, tolerance: 0}
points:
  dock: [30, 0]
shapes:
  ball: {text: circle 0.5 0 0}
  crate: {text: box 1 1 0 0.5 1 1 0}
  plank: {text: box 8 0.5 0 -0.25 1 1 0}
  hero: {capsule: {radius: 0.25, height: 1.5}}
  hammer:
    parts:
      - {text: box 1 1 0 0 1 1 0, density: 8, friction: 0.25, restitution: 0.5}
      - {text: box 1 1 1 0 1 1 0, one_way: [0, 1], surface_velocity: [2, 0]}
      - {text: circle 1 0 0, sensor: true}
  frame: {file: frames.png, grid: 32x32, origin: center, body: frames_1}
  pool: {file: caves.ldtk, level: Entrance, values: water, merge: true}
  props: {file: map.tmx, layer: things, solid: true, merge: true}
bodies:
  - {name: anvil, type: dynamic, mass: 50}
  - {name: dropped, shape: ball, position: spawn}
  - {name: hammer, shape: hammer, type: static, position: [0, 100]}
  - {name: frame, shape: frame, type: static, position: [0, 200]}
  - {name: pool, shape: pool, type: static, position: [0, 300]}
  - {name: props, shape: props, type: static, position: [0, 800]}
  - {name: belt, shape: plank, type: static, position: dock, surface_velocity: [1, 0]}
  - {name: parcel, shape: crate, position: [27, 0], center_of_mass: [0, 0.25], inertia: 2}
  - {name: floor, shape: plank, type: static, position: [40, 0]}
  - {name: ledge, shape: plank, type: static, position: [40, 3], one_way: true}
  - name: hero
    shape: hero
    kind: player
    position: [38, 1]
    step_height: 0.25
    max_slope: 0.75
    actions:
      - {at: 0, until: 1, jump: 9, if: grounded}
      - {at: 0, until: 3, walk: 0, if: airborne}
  - name: lift
    shape: crate
    type: kinematic
    position: [50, 0]
    path: {points: [[0, 0], [0, 4]], speed: 4, wait: 1.5, loop: bounce}
  - name: patrol
    shape: crate
    type: kinematic
    position: [55, 0]
    path: {points: [[0, 0], [1, 0], [1, 1]], speed: 1, loop: repeat}
  - name: gate
    shape: crate
    type: kinematic
    position: [60, 0]
    path: {points: [[0, 0], [0, 2]], speed: 1, loop: none}
  - {name: flipper, shape: crate, type: kinematic, position: [65, 0], actions: [{at: 1, angular_velocity: 2}]}
  - {name: shot, shape: ball, position: [70, 0], velocity: {angle: 0.5, speed: 2}, gravity_scale: 0}
  - {name: sail, shape: ball, position: [80, 0], actions: [{at: 1, motor: hub, speed: -3}]}
  - {name: lamp, shape: ball, position: [85, 0], actions: [{at: 2, break: rope}]}
  - {name: piston, shape: ball, position: [90, 0]}
  - {name: tyre, shape: ball, position: [95, 0]}
  - {name: sign, shape: ball, position: [97, 0]}
  - {name: shelf, shape: ball, position: [100, 0]}
joints:
  - {name: hub, type: revolute, b: sail, anchor: [80, 0], motor: {speed: 2, max_torque: 50}}
  - {name: rope, type: distance, b: lamp, anchor_a: [85, 2], anchor_b: [85, 0], limits: [0, 2]}
  - {name: slide, type: prismatic, b: piston, anchor: [90, 0], axis: [0, 1], limits: [-1, 1], motor: {speed: 1, max_force: 400}}
  - {name: axle, type: wheel, b: tyre, anchor: [95, 0], axis: [0, 1], spring: {hertz: 4, damping_ratio: 0.75, target: 0.125}}
  - {name: rod, type: distance, a: tyre, b: sign, anchor_a: [95, 0], anchor_b: [97, 0], length: 2, collide: true}
  - {name: bracket, type: weld, b: shelf, anchor: [100, 0], break_force: 500, break_torque: 300}
expect:
  - {touch: [anvil, near]}
  - {touch: [dropped, far]}
  - {ends_inside: parcel, region: [29.5, -0.1, 30.1, 0.1]}
  - {ends_inside: hero, region: [37.5, 3.5, 38.5, 4]}
  - {ends_inside: lift, region: [49.9, 1.9, 50.1, 2.1]}
  - {ends_inside: piston, region: [89.9, 0.9, 90.1, 1.1]}
  - {break: rope, by: 2.5}
  - {never_break: bracket}
