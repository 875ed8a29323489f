tag: "1"
# Adds an install hook, as a later release might.
seed: false
