levels:
  - {file: "map.tmx", scale: 0.03125, thickness: 8}
shapes:
  hero: {text: "box 0.5 1 0 0 1 1 0"}
bodies:
  - name: hero
    shape: hero
    kind: player
    fixed_rotation: true
    position: spawn
    actions:
      - {at: 0, until: 0.3, walk: 0}
      - {at: 0.3, until: 1.433, walk: 6}
      - {at: 0.633, jump: 6, if: grounded}
duration: 1.433
expect:
  - {touch: ["hero", "exit"]}
  - {never_touch: ["hero", "boulder"]}
