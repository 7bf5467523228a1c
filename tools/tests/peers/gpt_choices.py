"""Prints the move that transformers finds likeliest at each ply: gpt_choices.py FOLDER < TOKENS."""

import sys

import torch
from transformers import AutoTokenizer, GPT2LMHeadModel


def main(folder: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model, report = GPT2LMHeadModel.from_pretrained(folder, output_loading_info=True)
    if any(report.values()):
        raise SystemExit(f"the weights do not fit the model: {report}")
    if tokenizer.bos_token_id is None or tokenizer.bos_token_id != model.config.bos_token_id:
        raise SystemExit("the tokenizer and the model must agree on a begin token")

    not_moves = [i for word, i in tokenizer.get_vocab().items() if word.startswith("<")]
    for line in sys.stdin:
        with torch.no_grad():
            logits = model(**tokenizer(f"{tokenizer.bos_token} {line}", return_tensors="pt")).logits[0, :-1]
        logits[:, not_moves] = -torch.inf
        print(*tokenizer.convert_ids_to_tokens(logits.argmax(-1).tolist()), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
