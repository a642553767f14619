# A platformer level as a test. The hero walks up a step and a ramp, slides over the ice, fights a
# conveyor, rides a lift, and jumps up through two one-way ledges to the flag.
version: 1
gravity: [0, -30]
duration: 12
shapes:
  hero: {capsule: {radius: 0.4, height: 1.8}}
  yard:
    text: |
      box 4 2 0 -1 1 1 0
      box 2 2.2 3 -0.9 1 1 0
      poly 4 0 0 1 1 0  4 -2  6 -2  6 1  4 0.2
  floor: {text: "box 6 1 3 -0.5 1 1 0"}
  deck: {text: "box 2.9 0.4 0 -0.2 1 1 0"}
  ledge: {text: "box 3 0.2 0 -0.1 1 1 0"}
  spike: {text: "poly 3 0 0 1 1 0  -0.5 0  0.5 0  0 1"}
  flag: {text: "box 0.2 2 0 1 1 1 0"}
bodies:
  - name: hero
    shape: hero
    kind: player
    position: [0, 0.9]
    fixed_rotation: true
    step_height: 0.25
    max_slope: 0.7
    actions:
      - {at: 0, until: 1.5, walk: 5}                  # then it slides across the ice
      - {at: 2.4, until: 4.7, walk: 5}                # 3 over the ground, while on the conveyor
      - {at: 4.7, until: 7.5, walk: 0}                # stands still on the lift
      - {at: 7.5, until: 8.1, walk: 5}
      - {at: 8.1, walk: 0}
      - {at: 8.5, until: 8.7, jump: 12, if: grounded}
      - {at: 9.5, until: 9.7, jump: 12, if: grounded}
      - {on_hit: spike, remove: true}
  - {name: yard, shape: yard, type: static}
  - {name: ice, shape: floor, type: static, position: [6, 1], friction: 0}
  - {name: conveyor, shape: floor, type: static, position: [12, 1], surface_velocity: [-2, 0]}
  - name: lift
    shape: deck
    type: kinematic
    position: [19.5, 1]
    path: {points: [[0, 4], [0, 0]], speed: 2, wait: 3.2, loop: bounce}
  - {name: spike, shape: spike, type: static, position: [18.5, -2], repeat: {count: 6, offset: [1, 0]}}
  - name: ledge
    shape: ledge
    type: static
    position: [22.5, 5]
    one_way: true
    repeat: {count: 3, offset: [0, 2.1]}
  - {name: flag, shape: flag, type: static, position: [22.9, 9.2], sensor: true}
expect:
  - {touch: [hero, lift], by: 5}
  - {touch: [hero, flag], by: 10}
  - {never_touch: [hero, spike]}
  - {ends_inside: hero, region: [21, 10, 24, 10.2]}
  - {at_rest: hero}
