# A joint of each kind, apart from the others. All but the mill come to rest.
duration: 8
sleep: false
shapes:
  bar: {text: "box 1.6 0.3 0.2 0 1 1 0"}
  ball: {text: "circle 0.4 0 0"}
  post: {text: "box 0.4 0.4 0 0 1 1 0"}
x-slow: &slow {shape: bar, damping: 2, angular_damping: 2}
bodies:
  - {name: post, shape: post, type: static, position: [0, 5], angle: 0.3}
  - {<<: *slow, name: pendulum, position: [0.8, 5], angle: 0.2}
  - {<<: *slow, name: sign, position: [5.8, 5]}
  - {<<: *slow, name: rod, shape: ball, position: [11, 4]}
  - {<<: *slow, name: coil, shape: ball, position: [15, 4], density: 3}
  - {<<: *slow, name: lift, position: [20, 5], angle: 0.4}
  - {<<: *slow, name: tyre, shape: ball, position: [25, 5]}
  - {<<: *slow, name: strut, position: [30, 5]}
  - {<<: *slow, name: new_door, position: [35.8, 5], angle: -0.2}
  - {<<: *slow, name: new_rope, shape: ball, position: [40.5, 4.5]}
  - {<<: *slow, name: new_flap, position: [45.8, 5]}
  - {<<: *slow, name: new_mill, position: [50.3, 5], gravity_scale: 0}
  - {<<: *slow, name: new_piston, position: [55, 5]}
  - {<<: *slow, name: new_weak, shape: ball, position: [60, 5]}
  - {name: shelf, shape: bar, type: static, position: [60, 3]}
joints:
  - {type: revolute, a: post, b: pendulum, anchor: [0, 5]}
  - {type: weld, b: sign, anchor: [5, 5]}
  - {type: distance, b: rod, anchor_a: [10, 5], anchor_b: [11, 4]}
  - {type: distance, b: coil, anchor_a: [15, 5], anchor_b: [15, 4], spring: {hertz: 1, damping_ratio: 0.5, target: 1.5}}
  - {type: prismatic, b: lift, anchor: [20, 5], axis: [1, 2], limits: [-0.7, 0.2]}
  - {type: wheel, b: tyre, anchor: [25, 5], axis: [0, 1], spring: {hertz: 1, damping_ratio: 0.7, target: -0.3}}
  - {type: prismatic, b: strut, anchor: [30.2, 5], axis: [0, -1], spring: {hertz: 1, damping_ratio: 0.7, target: 0.2}}
  # Godot 3 has nothing for these.
  - {type: revolute, b: new_door, anchor: [35, 5], limits: [-0.4, 1]}
  - {type: distance, b: new_rope, anchor_a: [40, 5], anchor_b: [40.5, 4.5], limits: [0, 2]}
  - {type: weld, b: new_flap, anchor: [46, 5], spring: {hertz: 2, damping_ratio: 1, target: 0.5}}
  - {type: revolute, b: new_mill, anchor: [50, 5], motor: {speed: 0.3, max_torque: 100}}
  - {type: prismatic, b: new_piston, anchor: [55, 5], axis: [0, 1], limits: [-1, 0.8], motor: {speed: 1, max_force: 100}}
  - {type: weld, b: new_weak, anchor: [60, 5], break_force: 1}
