"""Prints the tokens a second at which PyTorch trains or plays the GPT-2 of a folder, and in what precision.

This is PyTorch's best case: every game of a batch has the same length, so there is no padding and no mask,
AdamW is the fused one, Muon takes all matrices of one shape at once, and the first steps are not timed.
In play there is no board and no referee.
"""

import argparse
import time
from pathlib import Path

import torch
from transformers import GPT2Config, GPT2LMHeadModel

from plypipe.gpt import Muon

UNTIMED_STEPS = 2


def train(model: GPT2LMHeadModel, options: argparse.Namespace, bf16: bool) -> float:
    matrices = [weights for weights in model.transformer.h.parameters() if weights.dim() == 2]
    if options.optimiser == "adamw":
        matrices = []
    others = [weights for weights in model.parameters() if not any(weights is matrix for matrix in matrices)]
    optimisers = [torch.optim.AdamW(others, lr=5e-4, fused=True)]
    if matrices:
        optimisers.append(Muon(matrices, lr=5e-4, weight_decay=0.01))
    games = torch.randint(model.config.vocab_size, (options.batch, options.length + 1))

    def step() -> float:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            logits = model(games[:, :-1], use_cache=False).logits
            loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), games[:, 1:].flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        return float(loss.item())

    untimed = [step() for _ in range(UNTIMED_STEPS)]
    start = time.perf_counter()
    timed = [step() for _ in range(options.steps)]
    seconds = time.perf_counter() - start
    if not timed[-1] < untimed[0]:
        raise SystemExit("PyTorch's loss did not fall")
    return float(options.steps * options.batch * options.length / seconds)


def play(model: GPT2LMHeadModel, options: argparse.Namespace, bf16: bool) -> float:
    model = model.to(torch.bfloat16 if bf16 else torch.float32).eval()
    tokens, cache = torch.zeros(options.batch, 1, dtype=torch.long), None
    with torch.inference_mode():
        model(tokens)
        start = time.perf_counter()
        for _ in range(options.length):
            answer = model(tokens, past_key_values=cache, use_cache=True)
            tokens, cache = answer.logits.argmax(2), answer.past_key_values
    return float(options.batch * options.length / (time.perf_counter() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=("train", "play"))
    parser.add_argument("folder")
    parser.add_argument("--optimiser", choices=("muon", "adamw"))
    for name in ("--threads", "--batch", "--length", "--steps"):
        parser.add_argument(name, type=int)
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    config = GPT2Config.from_pretrained(options.folder)
    measure = train if options.task == "train" else play
    precisions = ["float", "bf16"] if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else ["float"]
    speed, name = max(
        (measure(GPT2LMHeadModel(config), options, name == "bf16"), name) for name in precisions
    )
    print(round(speed), name)


if __name__ == "__main__":
    main()
