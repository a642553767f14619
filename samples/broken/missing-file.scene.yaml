# The file was renamed.
version: 1
shapes:
  crate: ../shapes/old-crate.shape
bodies:
  - {shape: crate}
