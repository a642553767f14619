gap: 0.5
