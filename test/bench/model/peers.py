"""A peer's turn, in a process of its own: peers.py WORK.json TASK PEER. Prints one JSON line."""

import json
import resource
import statistics
import sys
import time
from pathlib import Path

work_file, task, peer = sys.argv[1:]
work = json.loads(Path(work_file).read_text())
onnx_file = Path(work_file).with_name("model.onnx")
LENGTH = 384


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def load_model(**options):
    import torch
    from transformers import AutoModelForQuestionAnswering

    torch.set_num_threads(work["threads"])
    return AutoModelForQuestionAnswering.from_pretrained(work["model"], **options).to(work["torchDevice"])


def padded(windows):
    import torch

    length = LENGTH if peer == "usual" else max(map(len, windows))
    rows = {
        "input_ids": [ids + [0] * (length - len(ids)) for ids in windows],
        "attention_mask": [[1] * len(ids) + [0] * (length - len(ids)) for ids in windows],
    }
    return {name: torch.tensor(values, device=work["torchDevice"]) for name, values in rows.items()}


def train():
    import torch

    tuned = peer == "tuned"
    model = load_model().train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=3e-5, eps=1e-6, weight_decay=0, fused=tuned)

    def step(batch):
        targets = {f"{side}_positions": torch.tensor([window[side] for window in batch]) for side in ["start", "end"]}
        with torch.autocast(model.device.type, torch.bfloat16, enabled=tuned and work["bfloat16"]):
            inputs = padded([window["ids"] for window in batch])
            loss = model(**inputs, **{name: x.to(model.device) for name, x in targets.items()}).loss
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        loss.item()

    batches = work["train"]["grouped" if tuned else "mixed"]
    step(batches[-1][-2:])
    return {"seconds": seconds(lambda: [step(batch) for batch in batches])}


def torch_predictor():
    import torch

    model = load_model(dtype=torch.bfloat16 if peer == "tuned" and work["bfloat16"] else torch.float32).eval()
    return torch.inference_mode()(lambda windows: model(**padded(windows)).start_logits.cpu())


def onnx_predictor():
    import numpy
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = work["threads"]
    session = onnxruntime.InferenceSession(onnx_file, options)
    return lambda windows: session.run(None, {"input_ids": numpy.array(windows)})


def predict():
    logits = onnx_predictor() if peer == "onnx" else torch_predictor()
    windows = work["predict"]["windows"]
    if peer == "tuned":
        windows = sorted(windows, key=len)
    # On a CPU, small batches are as quick as large ones, and need less padding.
    size = {"usual": 16, "tuned": 4 if work["torchDevice"] == "cpu" else 16, "onnx": 1}[peer]
    answers = [seconds(lambda: logits([work["answer"]])) for _ in range(21 if peer == "onnx" else 2)]
    total = seconds(lambda: [logits(windows[at : at + size]) for at in range(0, len(windows), size)])
    return {"seconds": total, "answerSeconds": statistics.median(answers) if peer == "onnx" else None}


def export():
    import torch

    example = (torch.tensor([work["answer"]]),)
    shapes = {"input_ids": {1: torch.export.Dim("tokens", max=512)}}
    model = load_model().cpu().eval()
    torch.onnx.export(model, example, onnx_file, input_names=["input_ids"], dynamic_shapes=shapes, verbose=False)
    return {}


result = {"train": train, "predict": predict, "export": export}[task]()
print(json.dumps({**result, "peakMiB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
