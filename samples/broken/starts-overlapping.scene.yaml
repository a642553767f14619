# The second crate was copied and hardly moved.
version: 1
shapes:
  crate: ../shapes/crate.shape
bodies:
  - {name: first, shape: crate}
  - {name: second, shape: crate, position: [0.1, 0]}
