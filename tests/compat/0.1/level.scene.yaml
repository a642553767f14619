# A scene of release 0.1. Its expectations hold in any sound engine.
version: 1
view: side
gravity: [0, -10]
rate: 120
units_per_meter: 1
duration: 3
sleep: true
seed: 7
terrain: {points: [[-30, 0], [30, 0]], friction: 0.8}
grid: {origin: [-30, -5], size: [60, 30], cell: 1}
shapes:
  ball: {file: pack.shapeb, body: bälle, scale: 2}
  crate: {text: "box 1 1 0 0 1 1 0"}
filters:
  doll: {file: doll.filter}
  pair: {sub_groups: 2, disabled: [[0, 1]]}
bodies:
  - {name: ball, shape: ball, position: [0, 6], mass: 3, friction: 0.5, restitution: 0, damping: 0}
  - {name: goal, shape: crate, type: static, position: [0, 3], sensor: true}
  - {name: head, shape: crate, position: [5, 0.5], filter: {table: doll, group_id: 1, sub_group: 0}}
  - {name: neck, shape: crate, position: [5, 3], filter: {table: doll, group_id: 1, sub_group: 1}}
  - {name: wall, shape: crate, position: [10, 0.5], repeat: {count: [2, 2], offset: [2, 1]}}
  - {name: ghost, shape: crate, position: [10, 5], belongs_to: [16], collides_with: [16]}
  - name: hero
    shape: crate
    kind: player
    position: [-10, 0.5]
    fixed_rotation: true
    actions:
      - {at: 0, until: 1, walk: 2}
      - {at: 1.5, fire: gun}
  - name: target
    shape: crate
    position: [-5, 0.5]
    actions:
      - {on_hit: "gun*", remove: true}
emitters:
  - {name: gun, from: hero, count: 1, speed: 30, gravity_scale: 0, reaction: vanish}
expect:
  - {touch: [ball, goal], by: 1}
  - {touch: [gun, target], by: 2}
  - {never_touch: [head, neck]}
  - {never_touch: [ghost, wall]}
  - {at_rest: "wall*", by: 3}
  - {inside: hero, region: [-10.1, 0, -7, 1]}
  - {max_depth: 0.05}
