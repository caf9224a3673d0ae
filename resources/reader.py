"""Answers questions with the model in this folder as Spanwise does: the same windows, spans and whole words.

    python reader.py "Who keeps it?" "Ada keeps the lighthouse."

Needs regex and tokenizers, and either onnxruntime (for the files in onnx/) or transformers and torch.
Its settings are in reader.json. This file is part of Spanwise, under the MIT licence.
"""

import json
import math
import os
import sys
from bisect import bisect_right
from functools import cached_property
from pathlib import Path

import regex
from tokenizers import Tokenizer

N_BEST = 20
USUAL_QUESTION_TOKENS = 64
LEAST_STRIDE = 4
LONGEST_WORD = 100  # in UTF-16 units
SPACE = regex.compile(r"[\t-\r\p{Z}\ufeff]")  # JavaScript's \s
MARKS = regex.compile(r"\p{M}*")


class Reader:
    """`file` is model.safetensors or a file in onnx/; by default onnx/model.onnx, if it is there.

    With `abstain`, the answer is empty when the no-answer score exceeds the best span's by more than `threshold`,
    on top of any threshold that was fitted to the model.
    """

    def __init__(self, folder=Path(__file__).parent, file=None, abstain=None, threshold=None):
        folder = Path(folder)
        self.settings = json.loads((folder / "reader.json").read_text(encoding="utf-8"))
        self.abstain = self.settings["abstain"] if abstain is None else abstain
        self.threshold = self.settings["threshold"] + (threshold or 0)
        self.inside_word = {side: regex.compile(text, regex.I) for side, text in self.settings["insideWord"].items()}
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.post_processor = None  # RoBERTa's would change the offsets
        file = file or ("onnx/model.onnx" if (folder / "onnx/model.onnx").exists() else "model.safetensors")
        self.logits = load_onnx(folder / file) if str(file).endswith(".onnx") else load_torch(folder)

    def answer(self, question, passage):
        """Gives text, start, end and confidence. For "no answer", the text is empty and start and end are None."""
        ranked = self.candidates(question, passage)
        return ranked[0] if ranked else {"text": "", "start": None, "end": None, "confidence": None}

    def candidates(self, question, passage):
        """The likeliest answers, best first."""
        ids, offsets = self._tokens(passage)
        words = WordEdges(passage, self.inside_word)
        best, best_token, no_answer = {}, None, math.inf
        for window, types, tokens, shift in self._windows(self._encode(question.strip()).ids, ids):
            starts, ends = self.logits(window, types)
            no_answer = min(no_answer, starts[0] + ends[0])
            found = list(best.items())
            lasts = [(last, words.end(offsets[last][1])) for last in likeliest(tokens, ends, shift)]
            for first in likeliest(tokens, starts, shift):
                start = words.start(offsets[first][0])
                for last, end in lasts:
                    if 0 <= last - first < self.settings["maxAnswerLength"] and start < end:
                        found.append(((start, end), starts[first + shift] + ends[last + shift]))
            if not found:  # No likely start and likely end make a span, so one token may have to answer.
                for token in likeliest([t for t in tokens if offsets[t][0] < offsets[t][1]], starts, shift):
                    score = starts[token + shift] + ends[token + shift]
                    if not best_token or score > best_token[1]:
                        best_token = (words.start(offsets[token][0]), words.end(offsets[token][1])), score
            best = {}
            for span, score in by_score(found):  # Spans that widen to the same words count once.
                if len(best) < N_BEST:
                    best.setdefault(span, score)

        scored = list(best.items()) or ([best_token] if best_token else [])
        if self.abstain:
            scored.append(((None, None), no_answer - self.threshold))
        scored = by_score(scored)
        weights = [math.exp(score - scored[0][1]) for _, score in scored]
        return [
            {"text": passage[start:end] if end else "", "start": start, "end": end, "confidence": weight / sum(weights)}
            for ((start, end), _), weight in zip(scored, weights)
        ]

    def _encode(self, text):
        return self.tokenizer.encode(text, add_special_tokens=False)

    def _tokens(self, text):
        """The ids, and where each token lies, without the spaces around it."""
        encoding = self._encode(text)
        following = [start for start, _ in encoding.offsets[1:]] + [len(text)]
        offsets = []
        for id, (start, end), next_start in zip(encoding.ids, encoding.offsets, following):
            while start < end and SPACE.match(text[start]):
                start += 1
            while start < end and SPACE.match(text[end - 1]):
                end -= 1
            if start < end:  # An uncased tokeniser drops a combining accent, which still belongs to its letter.
                end = max(end, min(MARKS.match(text, end).end(), next_start))
            offsets.append((start, start if id == self.settings["spaceId"] else end))
        return encoding.ids, offsets

    def _windows(self, question, passage):
        """Each window's ids and type ids, the passage's tokens in it, and what to add to one to get its position."""
        template, overlap = self.settings["template"], self.settings["overlap"]
        for_text = self.settings["windowLength"] - (len(template) - 2)
        free = for_text - overlap
        limit = max(free // 2, min(USUAL_QUESTION_TOKENS, free - LEAST_STRIDE))
        question = question[: max(limit, for_text - len(passage))]
        room = for_text - len(question)
        first = 0
        while True:
            last = min(first + room, len(passage))
            texts = {"question": question, "passage": passage[first:last]}
            ids, types = [], []
            for part in template:
                if part["id"] == "passage":
                    shift = len(ids) - first
                added = texts.get(part["id"], [part["id"]])
                ids += added
                types += [part["type"]] * len(added)
            yield ids, types, range(first, last), shift
            if last == len(passage):
                return
            first += room - overlap


class WordEdges:
    """Widens an answer's start and end to whole words."""

    def __init__(self, text, inside_word):
        self.text = text
        self.inside_word = inside_word

    def start(self, offset):
        while SPACE.match(self.text[offset : offset + 1]):
            offset += 1
        return self._nearest(offset, "start")

    def end(self, offset):
        while offset > 0 and SPACE.match(self.text[offset - 1]):
            offset -= 1
        return self._nearest(offset, "end")

    def _nearest(self, offset, side):
        edge = whole = self._whole_character(offset, side)
        while len(self.text[min(edge, whole) : max(edge, whole)].encode("utf-16-le")) <= 2 * LONGEST_WORD:
            if not self.inside_word[side].match(self.text, edge):
                return edge
            edge = self._whole_character(edge - 1 if side == "start" else edge + 1, side)
        return whole

    def _whole_character(self, offset, side):
        """Moves out of what a reader takes for one character: a letter with its marks, a flag, a family of emoji."""
        if offset in (0, len(self.text)) or max(self.text[offset - 1 : offset + 1]) < "\u0300":
            return offset
        after = bisect_right(self._character_edges, offset)
        start, end = self._character_edges[after - 1 : after + 1]
        if start == offset or SPACE.search(self.text[start:end]):
            return offset
        return start if side == "start" else end

    @cached_property
    def _character_edges(self):
        return [0] + [character.end() for character in regex.finditer(r"\X", self.text)]


def likeliest(tokens, logits, shift):
    return sorted(tokens, key=lambda token: -logits[token + shift])[:N_BEST]


def by_score(spans):
    return sorted(spans, key=lambda scored: -scored[1])


def load_onnx(path):
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import numpy
    import onnxruntime

    session = onnxruntime.InferenceSession(str(path), providers=["CPUExecutionProvider"])

    def logits(ids, types):
        given = {"input_ids": ids, "attention_mask": [1] * len(ids), "token_type_ids": types}
        feeds = {port.name: numpy.array([given[port.name]], dtype=numpy.int64) for port in session.get_inputs()}
        return [result[0].tolist() for result in session.run(["start_logits", "end_logits"], feeds)]

    return logits


def load_torch(folder):
    import torch
    from transformers import AutoModelForQuestionAnswering

    model = AutoModelForQuestionAnswering.from_pretrained(folder)

    @torch.inference_mode()
    def logits(ids, types):
        typed = {"token_type_ids": torch.tensor([types])} if any(types) else {}
        result = model(input_ids=torch.tensor([ids]), **typed)
        return result.start_logits[0].tolist(), result.end_logits[0].tolist()

    return logits


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python reader.py QUESTION PASSAGE")
    print(json.dumps(Reader().answer(*sys.argv[1:])))
