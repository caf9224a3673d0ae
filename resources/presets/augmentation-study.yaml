# yaml-language-server: $schema=../experiment.schema.json
description: "Does augmentation help? Four rows of equal steps; a fifth of the training set picks the checkpoints."
stages:
  - holdout: 0.2
    train: { maxSteps: 40, evalEvery: 20 }
rows:
  - { name: no fine-tuning, set: { skip: true } }
  - { name: plain fine-tuning }
  - { name: synonyms, set: { techniques: [wordnet], rate: 0.05 } }
  - { name: synonyms and deletion, set: { techniques: [wordnet, delete], rate: 0.05 } }
baseline: plain fine-tuning
