# Hooks for https://pre-commit.com. They run the shapekit that is on the PATH.
- id: shapekit
  name: shapekit validate
  description: Check collision shapes and scenes.
  entry: shapekit validate
  language: system
  files: \.(shapeb?|shape\.(json|yaml)|scene\.yaml)$
  require_serial: true
- id: shapekit-fix
  name: shapekit validate --fix
  description: Repair what can be repaired in collision shapes, and report the rest.
  entry: shapekit validate --fix
  language: system
  files: \.(shapeb?|shape\.(json|yaml)|scene\.yaml)$
  require_serial: true
