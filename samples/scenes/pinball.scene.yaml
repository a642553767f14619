# The plunger draws back and shoots. The ball goes round the arch and down to the left flipper,
# which sends it up into the bumpers. Gravity is the pull along the table's slope.
version: 1
gravity: [0, -4]
duration: 4.3
shapes:
  walls:
    text: |
      box 0.2 8 -3.1 4 1 1 0  box 0.2 8 3.7 4 1 1 0  box 0.1 7.5 3.05 3.75 1 1 0
      poly 4 0 0 1 1 0  -3 0  -1.55 0  -1.55 1.95  -3 2.9
      poly 4 0 0 1 1 0  1.55 0  3 0  3 2.9  1.55 1.95
      box 1.37 0.2 3.572 8.651 1 1 -1.3744
      box 1.37 0.2 3.074 9.854 1 1 -0.9817
      box 1.37 0.2 2.154 10.774 1 1 -0.5890
      box 1.37 0.2 0.951 11.272 1 1 -0.1963
      box 1.37 0.2 -0.351 11.272 1 1 0.1963
      box 1.37 0.2 -1.554 10.774 1 1 0.5890
      box 1.37 0.2 -2.474 9.854 1 1 0.9817
      box 1.37 0.2 -2.972 8.651 1 1 1.3744
  ball: {text: "circle 0.2 0 0"}
  bumper: {text: "circle 0.5 0 0"}
  plunger: {text: "box 0.4 0.2 0 0 1 1 0  box 0.12 1 0 -0.6 1 1 0"}
  flipper:
    text: |
      circle 0.16 0 0  circle 0.08 1.15 0
      poly 4 0 0 1 1 0  0 -0.16  1.15 -0.08  1.15 0.08  0 0.16
  drain: {text: "box 3.1 0.3 0 0.15 1 1 0"}
bodies:
  - {name: walls, shape: walls, type: static, friction: 0}
  - {name: drain, shape: drain, type: static, sensor: true}
  - name: bumper
    shape: bumper
    type: static
    restitution: 0.9
    position: [-1.4, 6.5]
    repeat: {count: 3, offset: [1.4, 0]}
    actions:
      - {on_hit: ball, motor: left_hinge, speed: -8}
      - {on_hit: ball, motor: right_hinge, speed: 8}
  - {name: ball, shape: ball, position: [3.35, 2], mass: 0.1, friction: 0.1}
  - name: plunger
    shape: plunger
    position: [3.35, 1.7]
    actions:
      - {at: 1, motor: shaft, speed: 13}
  - name: left
    shape: flipper
    position: [-1.37, 1.68]
    angle: -0.5
    actions:
      - {on_hit: ball, motor: left_hinge, speed: 14}
  - name: right
    shape: flipper
    position: [1.37, 1.68]
    angle: 3.6416
    actions:
      - {on_hit: ball, motor: right_hinge, speed: -14}
joints:
  - {name: shaft, type: prismatic, b: plunger, anchor: [3.35, 1.7], axis: [0, 1], limits: [-0.7, 0],
     motor: {speed: -0.8, max_force: 100}}
  - {name: left_hinge, type: revolute, b: left, anchor: [-1.37, 1.68], limits: [0, 1],
     motor: {speed: -8, max_torque: 40}}
  - {name: right_hinge, type: revolute, b: right, anchor: [1.37, 1.68], limits: [-1, 0],
     motor: {speed: 8, max_torque: 40}}
expect:
  - {touch: [ball, left], by: 4}
  - {touch: [ball, bumper]}
  - {never_touch: [ball, drain]}
  - {inside: ball, region: [-3, 0, 3.6, 11.3]}
