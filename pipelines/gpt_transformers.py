"""Trains a GPT-2 on the ids from pgn2tokens with transformers, on a GPU if there is one.

The folder that it saves works wherever plypipe takes a model; see plypipe-gpt(7).
"""

import argparse
from pathlib import Path

import numpy
import torch
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

IGNORED = -100  # The label that transformers leaves out of the loss.


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", type=Path, help="from pgn2tokens --format u16")
    parser.add_argument("--tokenizer", required=True, help="from pgn2tokens --write-tokenizer")
    parser.add_argument("-o", "--output", required=True, help="the folder to save the model in")
    parser.add_argument("--init", help="a model folder to start from, whose size then holds")
    sizes = {"layers": 6, "width": 512, "heads": 8, "context": 512, "batch": 8, "steps": 5000}
    for name, default in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="default: %(default)s")
    parser.add_argument("--learning-rate", type=float, default=5e-4, help="default: %(default)s")
    return parser.parse_args()


def make_model(options: argparse.Namespace, tokenizer: PreTrainedTokenizerFast) -> GPT2LMHeadModel:
    if options.init:
        return GPT2LMHeadModel.from_pretrained(options.init)
    config = GPT2Config(
        n_layer=options.layers,
        n_embd=options.width,
        n_head=options.heads,
        n_positions=options.context,
        vocab_size=len(tokenizer),
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    return GPT2LMHeadModel(config)


def main() -> None:
    options = parse_options()
    torch.manual_seed(1)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=options.tokenizer, bos_token="<bos>", eos_token="<eos>", unk_token="<unk>"
    )
    model = make_model(options, tokenizer).to(device).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=options.learning_rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, options.steps)

    ids = numpy.memmap(options.ids, dtype="<u2", mode="r")
    starts = numpy.append(numpy.flatnonzero(ids == tokenizer.bos_token_id), len(ids))
    for step in range(1, options.steps + 1):
        chosen = torch.randint(len(starts) - 1, (options.batch,)).tolist()
        games = [torch.tensor(ids[starts[i] : starts[i + 1]].tolist()) for i in chosen]
        labels = torch.nn.utils.rnn.pad_sequence(games, batch_first=True, padding_value=IGNORED)
        labels = labels[:, : model.config.n_positions].to(device)
        loss = model(labels.clamp(min=0), labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 100 == 0 or step == options.steps:
            print(f"step {step}: loss {loss.item():.3f}")

    model.save_pretrained(options.output)
    tokenizer.save_pretrained(options.output)


if __name__ == "__main__":
    main()
