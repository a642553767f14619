levels: [{file: map.tmx, scale: 0.03125, thickness: 8}]
shapes: {hero: {text: box 0.5 1 0 0 1 1 0}}
bodies: [{name: hero, shape: hero, kind: player, fixed_rotation: true, position: spawn}]
