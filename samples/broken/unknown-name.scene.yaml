# A mistyped name.
version: 1
shapes:
  crate: ../shapes/crate.shape
bodies:
  - {shape: crat}
