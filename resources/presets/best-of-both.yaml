# yaml-language-server: $schema=../experiment.schema.json
description: "A higher learning rate and WordNet synonyms in one model, against neither."
from: distilbert/distilbert-base-uncased
stages:
  - name: in-domain
    data: { catalogue: [mrqa-squad-train, mrqa-newsqa-train, mrqa-natural-questions-train] }
    val: { catalogue: [mrqa-squad-dev, mrqa-newsqa-dev, mrqa-natural-questions-dev] }
    augment: { rate: 0.1 }
    train: { evalEvery: 500 }
  - name: out-of-domain
rows:
  - { name: baseline, set: { out-of-domain.skip: true } }
  - { name: best settings, set: { in-domain.learningRate: 5e-5 } }
  - { name: best of both, set: { in-domain.learningRate: 5e-5, in-domain.techniques: [wordnet] } }
