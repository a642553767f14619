# A level to search: a pit, spikes, one-way ledges, a flag, and a gem that is too high.
#   shapekit reach cave.scene.yaml --player hero --speed 6 --jump 11 --avoid spike -o ways.png
version: 1
gravity: [0, -25]
shapes:
  hero: {text: "box 0.7 1.4 0 0.7 1 1 0"}
  rock:
    text: |
      box 1 11 -0.5 3.5 1 1 0
      box 12 2 6 -1 1 1 0
      box 15 2 23.5 -1 1 1 0
      box 4 2 6 3.4 1 1 0
      box 4 6 29 3 1 1 0
      box 1 14 31.5 5 1 1 0
  ledge: {text: "box 2.5 0.2 0 -0.1 1 1 0"}
  spike: {text: "poly 3 0 0 1 1 0  -0.3 0  0.3 0  0 0.6"}
  coin: {text: "circle 0.3 0 0"}
  flag: {text: "box 0.2 2 0 1 1 1 0"}
bodies:
  - {name: rock, shape: rock, type: static}
  - {name: hero, shape: hero, kind: player, fixed_rotation: true, position: [1.5, 0]}
  - name: ledge
    shape: ledge
    type: static
    one_way: true
    position: [24, 2]
    repeat: {count: 2, offset: [0, 2]}
  - {name: spike, shape: spike, type: static, position: [19, 0], repeat: {count: 3, offset: [0.6, 0]}}
  - {name: coin, shape: coin, type: static, sensor: true, position: [14, 3]}
  - {name: gem, shape: coin, type: static, sensor: true, position: [6, 5.2]}
  - {name: flag, shape: flag, type: static, sensor: true, position: [30, 6]}
