"""Times the method of SQuAD 1.1's scorer: DATASET,DATASET,... PREDICTIONS...

As there, each prediction file is scored on its own: the dataset is read, and for EM and again for F1 the answer and
every gold are normalised afresh. Only the benchmark uses this.
"""
import json
import re
import string
import sys
import time
from collections import Counter


def normalised(text):
    marks = set(string.punctuation)
    bare = "".join(character for character in text.lower() if character not in marks)
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def word_f1(answer, gold):
    given, wanted = normalised(answer).split(), normalised(gold).split()
    shared = sum((Counter(given) & Counter(wanted)).values())
    return shared and 2 * shared / (len(given) + len(wanted))


def read(path):
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def score(dataset_paths, predictions_path):
    answers = read(predictions_path)
    em = f1 = total = 0
    for path in dataset_paths:
        for article in read(path)["data"]:
            for paragraph in article["paragraphs"]:
                for question in paragraph["qas"]:
                    answer, golds = answers[question["id"]], [gold["text"] for gold in question["answers"]]
                    em += max(normalised(answer) == normalised(gold) for gold in golds)
                    f1 += max(word_f1(answer, gold) for gold in golds)
                    total += 1
    return {"em": 100 * em / total, "f1": 100 * f1 / total}


started = time.perf_counter(), time.process_time()
scores = [score(sys.argv[1].split(","), path) for path in sys.argv[2:]]
times = {"wall": time.perf_counter() - started[0], "cpu": time.process_time() - started[1]}
print(json.dumps({"scores": scores, "version": sys.version.split()[0], **times}))
