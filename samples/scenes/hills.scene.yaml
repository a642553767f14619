# A level seen from above. Red walks up to a crate, shoots a barrel, then aims over the wall.
# Blue picks up a medkit and hops onto a platform. A boulder slides off the hill.
version: 1
view: map
duration: 6
seed: 1
terrain: {image: hills.png, max_height: 3, origin: [0, 0], cell: 1, friction: 0.8}
grid: {origin: [0, 0], size: [32, 32], cell: 0.25}
shapes:
  player: {text: "circle 0.4 0 0"}
  crate: {text: "box 1 1 0 0 1 1 0"}
  barrel: {text: "circle 0.45 0 0"}
  wall: {text: "box 0.3 6 0 0 1 1 0"}
  platform: {text: "box 4 3 0 0 1 1 0"}
  medkit: {text: "box 0.5 0.5 0 0 1 1 0"}
filters:
  # The two halves of the cart overlap, and must not push each other apart.
  cart: {sub_groups: 2, disabled: [[0, 1]]}

# Group 1 is the world, 2 the players and 3 their shots.
x-solid: &solid {collides_with: all}
x-player: &player {shape: player, kind: player, height: 1.8, mass: 70, belongs_to: [2], collides_with: all}

bodies:
  - <<: *player
    name: red
    position: [4, 6]
    actions:
      - {at: 0, until: 1, walk: 2}
      - {at: 1.5, fire: gun}
      - {at: 2.5, turn: {yaw: -0.25, pitch: 0.4}}
      - {at: 3, fire: gun}
      - {at: 3.5, turn: {pitch: -0.38}}
      - {at: 4, fire: darts}
  - <<: *player
    name: blue
    position: [4, 12]
    actions:
      - {at: 0, until: 3, walk: 3}
      - {at: 1.85, jump: 4}
      - {at: 4, turn: {yaw: -1.57}}
  - {<<: *solid, name: barrel, shape: barrel, position: [11, 6], height: 1.2, mass: 4}
  - {<<: *solid, name: crate, shape: crate, position: [6.6, 6.7], mass: 10}
  - {<<: *solid, name: wall, shape: wall, type: static, position: [15, 4], height: 2}
  - {<<: *solid, name: platform, shape: platform, type: static, position: [13, 12], height: 0.5}
  - {<<: *solid, name: boulder, shape: barrel, position: [22, 20], friction: 0.05, mass: 50}
  - {<<: *solid, name: cart_front, shape: crate, position: [26, 4], filter: {table: cart, group_id: 1, sub_group: 0}}
  - {<<: *solid, name: cart_back, shape: crate, position: [26.6, 4], filter: {table: cart, group_id: 1, sub_group: 1}}
  - name: medkit
    shape: medkit
    type: static
    kind: prop
    sensor: true
    position: [7, 12]
    collides_with: [2]
    actions:
      - {on_hit: "*", remove: true}

x-shot: &shot {from: red, belongs_to: [3], collides_with: [1, 2]}
emitters:
  - {<<: *shot, name: gun, count: 4, speed: 30, spread: 0.05, mass: 0.1, reaction: vanish}
  - {<<: *shot, name: darts, count: 2, speed: 40, spread: 0.05, reaction: stick}
  - {name: hail, region: [20, 20, 24, 24], elevation: 6, per_second: 1, lifetime: 1.5, restitution: 0.5}
