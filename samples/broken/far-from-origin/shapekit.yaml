target: box2d
rules: {far-from-origin: warning}
