lip: 0.1
