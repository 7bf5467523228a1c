"""Prints the tokens a second at which PyTorch trains the GPT-2 of a model folder.

This is PyTorch's best case: every game of a batch has the same length, so there is no padding and no mask,
AdamW is the fused one, Muon takes all matrices of one shape at once, and the first steps are not timed.
"""

import argparse
import time

import torch
from transformers import GPT2Config, GPT2LMHeadModel

from plypipe.gpt import Muon

UNTIMED_STEPS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--optimiser", choices=("muon", "adamw"), required=True)
    for name in ("--threads", "--batch", "--length", "--steps"):
        parser.add_argument(name, type=int, required=True)
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    model = GPT2LMHeadModel(GPT2Config.from_pretrained(options.folder, use_cache=False)).train()
    matrices = [weights for weights in model.transformer.h.parameters() if weights.dim() == 2]
    if options.optimiser == "adamw":
        matrices = []
    others = [weights for weights in model.parameters() if not any(weights is matrix for matrix in matrices)]
    optimisers = [torch.optim.AdamW(others, lr=5e-4, fused=True)]
    if matrices:
        optimisers.append(Muon(matrices, lr=5e-4, weight_decay=0.01))
    games = torch.randint(model.config.vocab_size, (options.batch, options.length + 1))

    def step() -> float:
        logits = model(games[:, :-1]).logits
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
    print(round(options.steps * options.batch * options.length / seconds))


if __name__ == "__main__":
    main()
