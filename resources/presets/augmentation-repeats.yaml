# yaml-language-server: $schema=../experiment.schema.json
description: "Synonyms with deletion, applied one to four times."
stages:
  - augment: { techniques: [glove, delete] }
    train: { evalEvery: 50 }
rows:
  - { name: no augmentation, set: { techniques: [] } }
sweep:
  settings:
    repeats: [1, 2, 3, 4]
