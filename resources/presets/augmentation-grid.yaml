# yaml-language-server: $schema=../experiment.schema.json
description: "Four techniques, each at two rates and three sampling values, against plain fine-tuning."
stages:
  - train: { evalEvery: 50 }
rows:
  - { name: no fine-tuning, set: { skip: true } }
  - { name: no augmentation }
baseline: no augmentation
sweep:
  settings:
    techniques: [delete, glove, swap, sentence-swap]
    rate: [0.05, 0.1]
    sample: [0.6, 0.8, 1]
