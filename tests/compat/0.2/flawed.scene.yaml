# This, flawed.shape, flawed.tscn and map.tmx have the faults that baseline.json records.
shapes: {wedge: flawed.shape}
bodies: [{name: arm, shape: wedge}]
joints: [{name: elbow, type: revolute, b: arm, anchor: [0, 0], limits: [1, 2]}]
