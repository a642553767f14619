# A level in pixels: the hero runs over a rise, takes the coins and jumps the spikes.
version: 1
units_per_meter: 32
duration: 7
terrain:
  points: [[-64, 0], [128, 0], [224, 24], [320, 24], [416, 0], [960, 0]]
shapes:
  hero: {text: "circle 12 0 12  box 24 24 0 24 1 1 0"}
  coin: {text: "circle 6 0 0"}
  spike: {text: "poly 3 0 0 1 1 0  -8 0  8 0  0 16"}
  flag: {text: "box 4 64 0 32 1 1 0"}
bodies:
  - name: hero
    shape: hero
    kind: player
    fixed_rotation: true
    actions:
      - {at: 0, until: 5.5, walk: 128}
      - {at: 3.75, jump: 170}
      - {on_hit: spike, remove: true}
  - name: coin
    shape: coin
    type: static
    kind: prop
    sensor: true
    position: [240, 44]
    repeat: {count: 3, offset: [32, 0]}
    actions:
      - {on_hit: hero, remove: true}
  - {name: spike, shape: spike, type: static, position: [540, 0], repeat: {count: 2, offset: [16, 0]}}
  - {name: flag, shape: flag, type: static, position: [690, 0], sensor: true}
expect:
  - {touch: [hero, flag], by: 5.5}
  - {never_touch: [hero, spike]}
  - {at_rest: hero}
