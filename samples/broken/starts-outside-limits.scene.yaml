# The lamp hangs 3 below the hook, on a rope that is only 2 long.
version: 1
shapes:
  ball: ../shapes/ball.shape
bodies:
  - {name: lamp, shape: ball, position: [0, 2]}
joints:
  - {type: distance, b: lamp, anchor_a: [0, 5], anchor_b: [0, 2], limits: [0, 2]}
