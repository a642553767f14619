# A ball is thrown through a stack of crates, towards a goal.
version: 1
duration: 6
shapes:
  yard: {text: "box 40 1 0 -0.5 1 1 0  box 1 6 15.5 3 1 1 0"}
  goal: {text: "box 2 5 0 2.5 1 1 0"}
  crate: {text: "box 1 1 0 0 1 1 0"}
  ball: {text: "circle 0.4 0 0"}
bodies:
  - {name: yard, shape: yard, type: static}
  - {name: goal, shape: goal, type: static, position: [9, 0], sensor: true}
  - {name: crate, shape: crate, position: [4, 0.5], repeat: {count: 3, offset: [0, 1]}}
  - name: ball
    shape: ball
    position: [-6, 2]
    velocity: [14, 4]
    mass: 5
    restitution: 0.3
    angular_damping: 2
