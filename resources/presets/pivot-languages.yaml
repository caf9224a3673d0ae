# yaml-language-server: $schema=../experiment.schema.json
description: "Back-translation through German, Russian and Chinese."
from: distilbert/distilbert-base-uncased
data: { catalogue: [mrqa-squad-train, mrqa-newsqa-train, mrqa-natural-questions-train] }
val: { catalogue: [mrqa-duorc-dev, mrqa-race-dev, mrqa-relation-extraction-dev] }
stages:
  - augment: { techniques: [back-translate] }
    train: { evalEvery: 500 }
rows:
  - { name: no augmentation, set: { techniques: [] } }
sweep:
  settings:
    pivot: [de, ru, zh]
