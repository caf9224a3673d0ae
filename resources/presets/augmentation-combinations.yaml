# yaml-language-server: $schema=../experiment.schema.json
description: "Synonyms alone, synonyms with deletion, and all four techniques together."
stages:
  - train: { evalEvery: 50 }
rows:
  - { name: no fine-tuning, set: { skip: true } }
  - { name: no augmentation }
  - { name: synonyms, set: { techniques: [glove] } }
  - { name: synonyms and deletion, set: { techniques: [glove, delete] } }
  - { name: all four, set: { techniques: [glove, delete, swap, sentence-swap] } }
baseline: no augmentation
