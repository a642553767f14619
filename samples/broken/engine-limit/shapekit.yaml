target: box2d
scale: 0.01
