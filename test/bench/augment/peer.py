"""nlpaug's side of `npm run bench:augment`. For each technique named on standard input, prints the seconds that it took."""
import json
import sys
import time

import nltk

for name, path in [("wordnet", "corpora"), ("omw-1.4", "corpora"), ("averaged_perceptron_tagger", "taggers")]:
    try:
        nltk.data.find(f"{path}/{name}")
    except LookupError:
        if not nltk.download(name, quiet=True):
            sys.exit(f"NLTK's {name} could not be downloaded. Point NLTK_DATA at a copy.")

import nlpaug.augmenter.word as naw

with open(sys.argv[1], encoding="utf-8") as file:
    work = json.load(file)
rate = work["rate"]
unbounded = {"aug_min": 1, "aug_max": None}
augmenters = {
    "delete": naw.RandomWordAug(action="delete", aug_p=rate, **unbounded),
    # One of its swaps moves two words.
    "swap": naw.RandomWordAug(action="swap", aug_p=rate / 2, **unbounded),
    "wordnet": naw.SynonymAug(aug_src="wordnet", aug_p=rate, **unbounded),
}
for augmenter in augmenters.values():
    augmenter.augment(work["warmUp"])

for line in sys.stdin:
    augmenter = augmenters[line.strip()]
    start = time.process_time()
    for passage in work["passages"]:
        augmenter.augment(passage)
    print(time.process_time() - start, flush=True)
