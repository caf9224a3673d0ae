# yaml-language-server: $schema=../experiment.schema.json
description: "In-domain training, then your out-of-domain set from its best checkpoint."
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
  - { name: "baseline, then out-of-domain" }
  - { name: 5e-5 in-domain, set: { in-domain.learningRate: 5e-5, out-of-domain.skip: true } }
  - { name: "5e-5, then out-of-domain", set: { in-domain.learningRate: 5e-5 } }
  - { name: WordNet in-domain, set: { in-domain.techniques: [wordnet], out-of-domain.skip: true } }
  - { name: "WordNet, then out-of-domain", set: { in-domain.techniques: [wordnet] } }
