# yaml-language-server: $schema=../experiment.schema.json
description: "Learning rate, epochs, frozen layers and batch size, one at a time."
from: distilbert/distilbert-base-uncased
data: { catalogue: [mrqa-squad-train, mrqa-newsqa-train, mrqa-natural-questions-train] }
val: { catalogue: [mrqa-duorc-dev, mrqa-race-dev, mrqa-relation-extraction-dev] }
stages:
  - train: { learningRate: 3e-5, epochs: 3, freeze: 0, batchSize: 16, evalEvery: 500 }
sweep:
  mode: one-at-a-time
  settings:
    learningRate: [3e-5, 5e-5]
    epochs: [3, 4]
    freeze: [0, 2, 4, 6]
    batchSize: [4, 8, 16, 32]
