# A ragdoll is pushed down a flight of stairs. Motors at a speed of 0 are the friction in its joints.
version: 1
duration: 8
shapes:
  stairs:
    text: |
      box 2 3 -1 1.5 1 1 0
      box 0.35 2.7 0.175 1.35 1 1 0  box 0.35 2.4 0.525 1.2 1 1 0  box 0.35 2.1 0.875 1.05 1 1 0
      box 0.35 1.8 1.225 0.9 1 1 0   box 0.35 1.5 1.575 0.75 1 1 0 box 0.35 1.2 1.925 0.6 1 1 0
      box 0.35 0.9 2.275 0.45 1 1 0  box 0.35 0.6 2.625 0.3 1 1 0  box 0.35 0.3 2.975 0.15 1 1 0
  floor: {text: "box 10 0.3 3 -0.15 1 1 0"}
  head: {text: "circle 0.12 0 0"}
  trunk: {text: "box 0.32 0.6 0 0 1 1 0"}
  arm: {capsule: {radius: 0.045, height: 0.38}}
  leg: {capsule: {radius: 0.065, height: 0.52}}
bodies:
  - {name: stairs, shape: stairs, type: static, friction: 0.2}
  - {name: floor, shape: floor, type: static}
  - {name: head, shape: head, position: [-0.3, 4.63], mass: 5}
  - name: trunk
    shape: trunk
    position: [-0.3, 4.2]
    mass: 35
    actions:
      - {at: 0, impulse: [150, 0]}
  # Each limb is there twice: #0 on the left and #1 on the right.
  - {name: arm, shape: arm, position: [-0.51, 4.3], mass: 2, repeat: {count: 2, offset: [0.42, 0]}}
  - {name: hand, shape: arm, position: [-0.51, 4], mass: 2, repeat: {count: 2, offset: [0.42, 0]}}
  - {name: thigh, shape: leg, position: [-0.39, 3.68], mass: 7, repeat: {count: 2, offset: [0.18, 0]}}
  - {name: shin, shape: leg, position: [-0.39, 3.26], mass: 4, repeat: {count: 2, offset: [0.18, 0]}}
x-hinge: &hinge {type: revolute, motor: {max_torque: 1}, break_force: 100000}
joints:
  - {<<: *hinge, name: neck, a: trunk, b: head, anchor: [-0.3, 4.5], limits: [-0.5, 0.5]}
  - {<<: *hinge, name: shoulder#0, a: trunk, b: arm#0, anchor: [-0.51, 4.45], limits: [-2.8, 0.3]}
  - {<<: *hinge, name: shoulder#1, a: trunk, b: arm#1, anchor: [-0.09, 4.45], limits: [-0.3, 2.8]}
  - {<<: *hinge, name: elbow#0, a: arm#0, b: hand#0, anchor: [-0.51, 4.15], limits: [-2, 0]}
  - {<<: *hinge, name: elbow#1, a: arm#1, b: hand#1, anchor: [-0.09, 4.15], limits: [0, 2]}
  - {<<: *hinge, name: hip#0, a: trunk, b: thigh#0, anchor: [-0.39, 3.89], limits: [-1.2, 0.6]}
  - {<<: *hinge, name: hip#1, a: trunk, b: thigh#1, anchor: [-0.21, 3.89], limits: [-0.6, 1.2]}
  - {<<: *hinge, name: knee#0, a: thigh#0, b: shin#0, anchor: [-0.39, 3.47], limits: [0, 2]}
  - {<<: *hinge, name: knee#1, a: thigh#1, b: shin#1, anchor: [-0.21, 3.47], limits: [-2, 0]}
expect:
  - {touch: [hand, stairs], by: 2}
  - {touch: [hand, floor], by: 5}
  - {ends_inside: trunk, region: [3, 0, 8, 1]}
  - {never_break: "*"}
  - {inside: "*", region: [-2, 0, 8, 5]}
  - {at_rest: trunk}
