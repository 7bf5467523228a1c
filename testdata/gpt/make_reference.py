"""Writes the PyTorch reference that lib/gpt is tested against: make_reference.py FOLDER.

FOLDER/reference is a tiny GPT-2 as transformers saves it. FOLDER/expected.safetensors holds some games,
and that model's logits, gradients, and weights after ten steps of AdamW on them.
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

GAMES = [
    "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6 c3 O-O h3 Nb8 d4 Nbd7 c4 c6 cxb5 axb5",
    "f3 e5 g4 Qh4#",
    "e4 d6 Bb5+ c6 Ba4 Nf6 Nc3",
]
CONTEXT = 20  # Shorter than the first game.
STEPS = 10


def make_tokenizer() -> PreTrainedTokenizerFast:
    words = ["[PAD]", "[UNK]", "[BOS]", "[EOS]", *sorted(set(" ".join(GAMES).split()))]
    core = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, unk_token="[UNK]"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="[PAD]", unk_token="[UNK]", bos_token="[BOS]", eos_token="[EOS]"
    )


def make_model(tokenizer: PreTrainedTokenizerFast) -> GPT2LMHeadModel:
    config = GPT2Config(
        vocab_size=len(tokenizer),
        n_positions=CONTEXT,
        n_embd=18,
        n_layer=2,
        n_head=3,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    model = GPT2LMHeadModel(config).eval()
    # Fresh biases are 0 and fresh attention is even, which would hide mistakes.
    for weights in model.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    return model


def run(model: GPT2LMHeadModel, games: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the logits and the mean loss. Each piece of each game goes through the model alone."""
    logits = torch.cat([model(piece[None]).logits[0] for game in games for piece in game[:-1].split(CONTEXT)])
    return logits, torch.nn.functional.cross_entropy(logits, torch.cat([game[1:] for game in games]))


def train(model: GPT2LMHeadModel, games: list[torch.Tensor]) -> torch.Tensor:
    """Returns the loss before each step."""
    matrices = [weights for weights in model.parameters() if weights.dim() > 1]
    vectors = [weights for weights in model.parameters() if weights.dim() == 1]
    groups = [{"params": matrices, "weight_decay": 0.1}, {"params": vectors, "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups, lr=0.01)
    losses = []
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss = run(model, games)[1]
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.detach())
    return torch.stack(losses)


def main(folder: Path) -> None:
    torch.manual_seed(1)
    tokenizer = make_tokenizer()
    model = make_model(tokenizer)
    model.save_pretrained(folder / "reference")
    tokenizer.save_pretrained(folder / "reference")

    games = [torch.tensor(tokenizer.encode(f"[BOS] {game} [EOS]")) for game in GAMES]
    expected = {f"game.{i}": game.to(torch.uint16) for i, game in enumerate(games)}
    logits, loss = run(model, games)
    loss.backward()
    expected["logits"] = logits.detach()
    expected |= {f"gradient.{name}": weights.grad.clone() for name, weights in model.named_parameters()}
    expected["losses"] = train(model, games)
    expected |= {f"trained.{name}": weights.detach() for name, weights in model.named_parameters()}
    save_file(expected, folder / "expected.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
