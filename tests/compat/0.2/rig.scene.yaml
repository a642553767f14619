version: 1
units_per_meter: 2
gravity: [0, -8]
rate: 120
shapes:
  the_deck:
    text: |
      box 4 1 0 0 1 1 0
  cart:
    parts:
      - density: 2
        text: |
          poly 3 0 0 1 1 0 0 0 3 0 0 3
      - sensor: true
        text: |
          circle 1 0 0
  pill:
    text: |
      box 1 2 0 0 1 1 0
      circle 0.5 0 1
      circle 0.5 0 -1
points:
  start: [1, 2]
bodies:
  - {name: "the deck", shape: the_deck, type: static, one_way: [0, 1], surface_velocity: [2, 0]}
  - {name: cart, shape: cart, type: dynamic, position: [0, 4], angle: 0.5, velocity: [1, 0], angular_velocity: 0.25, damping: 0.5, angular_damping: 0.75, gravity_scale: 2, belongs_to: [2], collides_with: [1, 2]}
  - {name: pill, shape: pill, type: kinematic, position: [8, 0], friction: 0.25, restitution: 0.5, fixed_rotation: true}
joints:
  - {name: axle, type: wheel, a: pill, b: cart, anchor: [0, 4], axis: [0, 1], limits: [-1, 1], motor: {speed: 2, max_torque: 9}, spring: {hertz: 4, damping_ratio: 0.5, target: 0.25}, break_force: 500, break_torque: 300, collide: true}
  - {name: rod, type: distance, b: cart, anchor_a: [0, 9], anchor_b: [0, 4]}
