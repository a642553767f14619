# Settings for everything below this folder; see shapekit-settings(5).
exclude: [/broken, /game, /picture]
