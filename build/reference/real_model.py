"""Answers the same questions with transformers alone, and compares. test/bench/model/parity.ts calls it."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

LENGTH, OVERLAP, BEST, LONGEST_ANSWER = 384, 128, 20, 30

torch.set_grad_enabled(False)
ours = json.loads(Path(sys.argv[1]).read_text())


def logits(model, ids):
    output = model(torch.tensor([ids]))
    return torch.stack([output.start_logits[0], output.end_logits[0]])


def gap(theirs, window):
    return (theirs - torch.tensor([window["start"], window["end"]])).abs().max().item()


def windows_of(tokenizer, question, passage):
    """Yields the ids, where the passage's part begins in them, and that part's character offsets."""
    lead = tokenizer(question)["input_ids"]
    tokens = tokenizer(passage, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    room = LENGTH - len(lead) - 1
    for first in range(0, max(1, len(tokens["input_ids"]) - OVERLAP), room - OVERLAP):
        part = slice(first, first + room)
        yield lead + tokens["input_ids"][part] + [tokenizer.sep_token_id], len(lead), tokens["offset_mapping"][part]


def answer_all():
    tokenizer = AutoTokenizer.from_pretrained(ours["model"])
    model = AutoModelForQuestionAnswering.from_pretrained(ours["model"]).eval()
    answers, seen = {}, {}
    for article in json.loads(Path(ours["data"]).read_text())["data"]:
        for paragraph in article["paragraphs"]:
            passage = paragraph["context"]
            for question in paragraph["qas"]:
                spans = []
                for ids, lead, offsets in windows_of(tokenizer, question["question"], passage):
                    seen[tuple(ids)] = both = logits(model, ids)
                    scores, tokens = both[:, lead:-1].topk(min(BEST, len(offsets)))
                    starts, ends = (list(zip(*side)) for side in zip(scores.tolist(), tokens.tolist()))
                    spans += [
                        (start_score + end_score, passage[offsets[start][0] : offsets[end][1]])
                        for start_score, start in starts
                        for end_score, end in ends
                        if 0 <= end - start < LONGEST_ANSWER
                    ]
                answers[question["id"]] = max(spans)[1]
    return answers, seen


def check(passed, message):
    print("pass" if passed else "FAIL", message)
    return passed


def check_answers(title, answers, reference):
    same = sum(answers.get(key) == text for key, text in reference.items())
    return check(same >= 0.99 * len(reference), f"{title}: {same} of {len(reference)} answers are the same")


answers, seen = answer_all()
gaps = [gap(seen[tuple(window["ids"])], window) for window in ours["windows"] if tuple(window["ids"]) in seen]
saved, report = AutoModelForQuestionAnswering.from_pretrained(ours["saved"]["folder"], output_loading_info=True)
saved_gap = gap(logits(saved.eval(), ours["saved"]["window"]["ids"]), ours["saved"]["window"])
saved_ids, original_ids = (
    AutoTokenizer.from_pretrained(folder)("Where is Zürich?")["input_ids"]
    for folder in [ours["saved"]["folder"], ours["model"]]
)
checks = [
    check(len(gaps) == len(ours["windows"]), f"{len(gaps)} of {len(ours['windows'])} windows have the same tokens"),
    check(max(gaps) <= 1e-3, f"float32 logits differ by at most {max(gaps):.1e}"),
    check_answers("float32 against PyTorch", ours["answers"], answers),
    check(
        not any(report.values()) and saved_gap <= 1e-3 and saved_ids == original_ids,
        f"a trained checkpoint loads with its tokeniser, and its logits differ by {saved_gap:.1e}",
    ),
]
if "roundedAnswers" in ours:
    checks.append(check_answers("bfloat16 against float32", ours["roundedAnswers"], ours["answers"]))
sys.exit(0 if all(checks) else 1)
