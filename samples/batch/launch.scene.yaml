# The ball must reach the goal, past the crates, at every launch speed from 10 to 30:
#
#   shapekit batch launch.scene.yaml --set bodies.ball.velocity.x=10:30:5
version: 1
duration: 4
shapes:
  yard: {text: "box 40 1 0 -0.5 1 1 0  box 1 30 12.5 15 1 1 0"}
  goal: {text: "box 2 6 0 3 1 1 0"}
  crate: ../shapes/crate.shape
  ball: {text: "circle 0.4 0 0"}
bodies:
  - {name: yard, shape: yard, type: static}
  - {name: goal, shape: goal, type: static, position: [9, 0], sensor: true}
  - {name: crate, shape: crate, position: [2, 0.5], repeat: {count: 2, offset: [0, 1]}}
  - {name: ball, shape: ball, position: [-6, 1], velocity: [20, 5], mass: 8}
expect:
  - {touch: [ball, goal], by: 3}
  - {inside: "*", region: [-20, 0, 12, 30]}
