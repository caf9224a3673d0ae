# yaml-language-server: $schema=../experiment.schema.json
description: "Words replaced by WordNet synonyms: a few of them, or all."
from: distilbert/distilbert-base-uncased
data: { catalogue: [mrqa-squad-train, mrqa-newsqa-train, mrqa-natural-questions-train] }
val: { catalogue: [mrqa-duorc-dev, mrqa-race-dev, mrqa-relation-extraction-dev] }
stages:
  - augment: { techniques: [wordnet] }
    train: { evalEvery: 500 }
rows:
  - { name: no augmentation, set: { techniques: [] } }
sweep:
  settings:
    rate: [0.1, 1]
