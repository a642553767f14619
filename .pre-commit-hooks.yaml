# Hooks for https://pre-commit.com. They run the shapekit that is on the PATH. Each is given every
# file of a commit, and takes those that `shapekit validate .` would.
- id: shapekit
  name: shapekit validate
  description: Check collision shapes, scenes and the files that shapekit.yaml includes.
  entry: shapekit validate --found-only
  language: system
  types: []
  types_or: [file, symlink]
  require_serial: true
- id: shapekit-fix
  name: shapekit validate --fix
  description: Repair what can be repaired in collision shapes, and report the rest.
  entry: shapekit validate --found-only --fix
  language: system
  types: []
  types_or: [file, symlink]
  require_serial: true
