# The game reads these files with a loader of its own.
rules: {extension: error}
