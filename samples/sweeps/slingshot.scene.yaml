# Which shots over the wall hit the pig, and which is the quickest? See shapekit-sweeps(7).
version: 1
duration: 5
shapes:
  floor: {text: "box 60 1 20 -0.5 1 1 0"}
  wall: {text: "box 0.5 4 0 2 1 1 0"}
  crate: ../shapes/crate.shape
  ball: {text: "circle 0.3 0 0"}
  pig: {text: "circle 0.4 0 0"}
bodies:
  - {name: floor, shape: floor, type: static}
  - {name: wall, shape: wall, type: static, position: [8, 0]}
  - {name: crate, shape: crate, position: [15, 0.5], repeat: {count: 3, offset: [0, 1]}}
  - {name: pig, shape: pig, position: [12.5, 0.4]}
  - {name: ball, shape: ball, position: [0, 1], velocity: {angle: 1.1, speed: 12}, mass: 2, restitution: 0.3}
expect:
  - {touch: [ball, pig], by: 4}
