# Two radii.
version: 1
bodies:
  - name: ball
    shapes: [{type: circle, radius: 0.5, radius: 1}]
