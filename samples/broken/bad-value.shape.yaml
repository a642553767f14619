# A ball that would bounce higher than it fell from.
version: 1
bodies:
  - name: ball
    restitution: 1.5
    shapes: [{type: circle, radius: 0.5}]
