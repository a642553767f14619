# A mistyped key.
version: 1
bodies:
  - name: ball
    fricton: 0.2
    shapes: [{type: circle, radius: 0.5}]
