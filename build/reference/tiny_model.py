"""Writes test/model/reference: a tiny random DistilBERT, and what PyTorch computes with it.

Run: python build/reference/tiny_model.py   (needs torch and transformers)
"""

import json
import random
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file
from transformers import DistilBertConfig, DistilBertForQuestionAnswering

FOLDER = Path(__file__).parents[2] / "test/model/reference"
VOCABULARY = 120
POSITIONS = 40
LEARNING_RATE = 1e-3
TRAININGS = {
    "plain": {"freeze": 0, "weightDecay": 0, "clipNorm": 0},
    "decayed and clipped": {"freeze": 0, "weightDecay": 0.5, "clipNorm": 1},
    "four layers frozen": {"freeze": 4, "weightDecay": 0.5, "clipNorm": 1},
}


def write_model():
    torch.manual_seed(1)
    sizes = {"n_layers": 6, "n_heads": 2, "dim": 12, "hidden_dim": 20}
    model = DistilBertForQuestionAnswering(
        DistilBertConfig(vocab_size=VOCABULARY, max_position_embeddings=POSITIONS, **sizes)
    )
    # Biases and normalisation weights are disturbed too, so that leaving one out would show.
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.2 * torch.randn_like(weight)
    model.save_pretrained(FOLDER)


def load_model():
    """In float64, so that a difference is Spanwise's rounding alone; without dropout."""
    return DistilBertForQuestionAnswering.from_pretrained(FOLDER).double().eval()


def random_window():
    length = random.randint(3, POSITIONS)
    start, end = sorted(random.choices(range(length), k=2))
    return {"ids": random.choices(range(1, VOCABULARY), k=length), "start": start, "end": end}


def window_logits(model, window):
    output = model(torch.tensor([window["ids"]]))
    return output.start_logits[0], output.end_logits[0]


def span_loss(model, batch):
    """Start plus end cross-entropy, averaged over windows. transformers' own halves it and counts padding."""
    total = 0
    for window in batch:
        start, end = window_logits(model, window)
        total -= start.log_softmax(0)[window["start"]] + end.log_softmax(0)[window["end"]]
    return total / len(batch)


def train(batches, freeze, weightDecay, clipNorm):
    model = load_model()
    if freeze > 0:
        model.distilbert.embeddings.requires_grad_(False)
        model.distilbert.transformer.layer[:freeze].requires_grad_(False)
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    groups = [
        {"params": [weight for weight in trained.values() if weight.ndim > 1], "weight_decay": weightDecay},
        {"params": [weight for weight in trained.values() if weight.ndim == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, lr=LEARNING_RATE, eps=1e-6)
    losses = []
    for batch in batches:
        optimiser.zero_grad()
        loss = span_loss(model, batch)
        loss.backward()
        if clipNorm > 0:
            torch.nn.utils.clip_grad_norm_(trained.values(), clipNorm)
        optimiser.step()
        losses.append(loss.item())
    return losses, trained


def main():
    write_model()
    random.seed(1)
    batches = [[random_window() for _ in range(4)] for _ in range(10)]

    model = load_model()
    span_loss(model, batches[0]).backward()
    tensors = {f"gradient/{name}": weight.grad for name, weight in model.named_parameters()}
    for index, window in enumerate(batches[0]):
        tensors[f"logits/{index}"] = torch.cat(window_logits(model, window))
    for title, settings in TRAININGS.items():
        losses, weights = train(batches, **settings)
        tensors[f"losses/{title}"] = torch.tensor(losses)
        tensors |= {f"{title}/{name}": weight for name, weight in weights.items()}

    metadata = {
        "madeWith": f"torch {torch.__version__}, transformers {transformers.__version__}",
        "cases": json.dumps({"learningRate": LEARNING_RATE, "trainings": TRAININGS, "batches": batches}),
    }
    save_file({name: x.detach().float() for name, x in tensors.items()}, FOLDER / "expected.safetensors", metadata)


main()
