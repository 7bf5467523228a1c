"""Trains a GPT-2 on the ids from pgn2tokens as gptfit does, with PyTorch, on a GPU if there is one.

Run it as `python -m plypipe.gpt`. The folder that it saves works wherever plypipe takes a model; see
plypipe-gpt(7).
"""

import argparse
import hashlib
import itertools
import math
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
import torch
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

RESERVED_TOKENS = 144
REPORTS = 25


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", type=Path, help="from pgn2tokens")
    parser.add_argument("--format", choices=("u16", "shares"), default="u16", help="as pgn2tokens wrote")
    parser.add_argument("--tokenizer", required=True, help="from pgn2tokens --write-tokenizer")
    parser.add_argument("-o", "--output", required=True, help="the folder to save the model in")
    parser.add_argument("--init", help="a model folder to start from, whose size then holds")
    parser.add_argument("--minutes", type=float, help="train for so long, in place of --steps")
    parser.add_argument("--steps", type=int, help="default: 5000, or as many as --epochs needs")
    parser.add_argument("--epochs", type=float, help="the most passes over the games")
    parser.add_argument("--log", type=Path, help="keep a TSV log of the loss here")
    parser.add_argument(
        "--resume-if-same", action="store_true", help="start afresh if the checkpoint is another run's"
    )
    sizes = {"layers": 6, "width": 512, "heads": 8, "context": 512, "batch": 8, "seed": 1}
    rates = {"learning-rate": 5e-4, "weight-decay": 0.01, "warmup": 0.02}
    for name, default in (sizes | rates).items():
        parser.add_argument(f"--{name}", type=type(default), default=default, help="default: %(default)s")
    return parser.parse_args()


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """Orthogonalised Nesterov momentum, scaled so that AdamW's rate serves."""

    def __init__(self, matrices: list[torch.Tensor], lr: float, weight_decay: float) -> None:
        shapes = {matrix.shape for matrix in matrices}
        groups = [{"params": [matrix for matrix in matrices if matrix.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": lr, "weight_decay": weight_decay})

    def step(self) -> None:
        for group in self.param_groups:
            gradient = torch.stack([matrix.grad for matrix in group["params"]])
            momentum = group.setdefault("momentum", torch.zeros_like(gradient)).mul_(0.95).add_(gradient)
            updates = orthogonalised(gradient + 0.95 * momentum) * 0.2 * math.sqrt(max(gradient.shape[1:]))
            for matrix, update in zip(group["params"], updates, strict=True):
                matrix.data.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"])


def orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x


def kinship(tokens: list[str]) -> torch.Tensor:
    """Which traits each token of piece notation has: its piece, its squares, and the piece on each."""
    traits: dict[str, list[int]] = {}
    for number, token in enumerate(tokens):
        if match := re.fullmatch(r"([PNBRQK])([a-h][1-8])([a-h][1-8])[nbrq]?", token):
            piece, start, end = match[1], f"{match[2]}-", f"-{match[3]}"
            for trait in (piece, start, end, piece + start, piece + end):
                traits.setdefault(trait, []).append(number)
    table = torch.zeros(len(tokens), len(traits))
    for column, numbers in enumerate(traits.values()):
        table[numbers, column] = 1
    return table


def make_model(options: argparse.Namespace, tokenizer: PreTrainedTokenizerFast) -> GPT2LMHeadModel:
    no_dropout = {"resid_pdrop": 0.0, "embd_pdrop": 0.0, "attn_pdrop": 0.0}
    if options.init:
        return GPT2LMHeadModel.from_pretrained(options.init, **no_dropout).float()
    config = GPT2Config(
        n_layer=options.layers,
        n_embd=options.width,
        n_head=options.heads,
        n_positions=options.context,
        vocab_size=len(tokenizer),
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        **no_dropout,
    )
    model = GPT2LMHeadModel(config)
    waves = min(16, options.width // 2)
    angles = torch.arange(options.context)[:, None] * math.pi * 0.7 ** torch.arange(waves)
    model.transformer.wpe.weight.data[:, : 2 * waves] = 0.05 * torch.cat([angles.cos(), angles.sin()], 1)
    return model


class Games:
    """The output of pgn2tokens, on a device."""

    def __init__(self, path: Path, with_shares: bool, device: str) -> None:
        self.digest = hashlib.sha256()
        with path.open("rb") as file:
            data = bytearray(file.read())
        self.digest.update(data)
        step = 4 if with_shares else 2
        if len(data) == 0 or len(data) % step != 0:
            raise SystemExit(f"{path}: is empty, or cut off inside a game")
        self.entries = torch.frombuffer(data, dtype=torch.uint16).view(-1, step // 2).to(device)
        self.ids = self.entries[:, 0].int()
        self.places = None  # Of the tokens among the entries. Each follows the shares of its place.
        if with_shares:
            self.places = torch.nonzero(self.entries[:, 1].view(torch.int16) == 0)[:, 0]
            self.ids = self.ids[self.places]

    def shares(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """For each share in the places of some tokens: which of them it is for, its id, and its size."""
        assert self.places is not None
        firsts = self.places[tokens - 1] + 1
        counts = self.places[tokens] - firsts
        rows = torch.repeat_interleave(counts)
        chosen = (firsts - counts.cumsum(0) + counts)[rows] + torch.arange(len(rows), device=rows.device)
        ids, shares = self.entries.view(torch.int16)[chosen].view(torch.uint16).long().unbind(1)
        return rows, ids, shares / shares.new_zeros(len(tokens)).index_add_(0, rows, shares)[rows]


def packed_batches(
    ids: torch.Tensor, begin: int, games: int, context: int, seed: int
) -> Iterator[torch.Tensor]:
    """Rows of the context's length, with where each input is among the ids, its place, and its game.

    A longer game is cut off. The game of padding is -1.
    """
    starts = torch.nonzero(ids == begin)[:, 0].cpu()
    lengths = (torch.diff(starts, append=starts.new_tensor([len(ids)])) - 1).clamp(max=context)
    random = torch.Generator().manual_seed(seed)
    while True:
        for chosen in torch.randperm(len(starts), generator=random).split(games):
            chosen = chosen[lengths[chosen].argsort(descending=True)]
            sizes = lengths[chosen]
            used = numpy.zeros(len(chosen), dtype=numpy.int64)
            offsets = []
            for size in sizes.tolist():
                row = int((used <= context - size).argmax())
                offsets.append(row * context + int(used[row]))
                used[row] += size
            game = torch.from_numpy(numpy.repeat(numpy.arange(len(sizes)), sizes.numpy()))
            places = torch.arange(len(game)) - (sizes.cumsum(0) - sizes)[game]
            batch = torch.tensor([[0], [0], [-1]]).repeat(1, numpy.count_nonzero(used) * context)
            batch[:, torch.tensor(offsets)[game] + places] = torch.stack(
                [starts[chosen][game] + places, places, game]
            )
            yield batch.view(3, -1, context)


def mean_loss(logits: torch.Tensor, games: Games, sources: torch.Tensor, game: torch.Tensor) -> torch.Tensor:
    """The loss of gptfit, for a flat batch. A game with shares is learned by those alone."""
    logs = logits.log_softmax(1, dtype=torch.float32)
    plain = game >= 0
    rows, ids = torch.arange(len(logs), device=logs.device), games.ids[sources + 1].long()
    if games.places is None:
        return -(logs[rows, ids] * plain).sum() / plain.sum()
    share_rows, share_ids, shares = games.shares(sources + 1)
    taught = plain & (torch.bincount(share_rows, minlength=len(logs)) > 0)
    plain &= ~torch.isin(game, game[taught])
    picked = logs[torch.cat([rows, share_rows]), torch.cat([ids, share_ids])]
    return -(picked * torch.cat([plain, shares * taught[share_rows]])).sum() / (taught.sum() + plain.sum())


def commonest_conditions(ids: torch.Tensor, tokens: list[str]) -> str:
    counts = torch.bincount(ids[ids < RESERVED_TOKENS], minlength=RESERVED_TOKENS).tolist()
    by_kind: dict[str, list[tuple[int, str]]] = {}
    for count, token in zip(counts, tokens, strict=False):
        if count > 0 and ":" in token:
            by_kind.setdefault(token.split(":")[0], []).append((count, token))
    return " ".join(max(seen)[1] for seen in by_kind.values())


class Checkpoint:
    """The state of a run, in OUTPUT.checkpoint until the model is saved."""

    def __init__(
        self,
        options: argparse.Namespace,
        tensors: list[torch.Tensor],
        optimisers: list[torch.optim.Optimizer],
        games: Games,
    ) -> None:
        self.path = Path(f"{Path(options.output).resolve()}.checkpoint")
        self.tensors, self.optimisers = tensors, optimisers
        # The data and the first weights count by their content, and names of files do not.
        names = ("ids", "tokenizer", "output", "init", "log", "resume_if_same")
        digest = hashlib.sha256(repr({k: v for k, v in vars(options).items() if k not in names}).encode())
        digest.update(games.digest.digest())
        for tensor in tensors:
            digest.update(tensor.detach().cpu().contiguous().numpy())
        self.run = digest.hexdigest()

    def resume(self, or_start_afresh: bool) -> dict[str, Any]:
        """Restores the tensors and optimisers, and returns the progress that was saved with them."""
        if not self.path.exists():
            return {}
        try:
            saved = torch.load(self.path, map_location=self.tensors[0].device, weights_only=True)
            is_same = saved["run"] == self.run
        except Exception:
            raise SystemExit(f"{self.path}: is not a checkpoint of plypipe.gpt; move it away") from None
        if not is_same and not or_start_afresh:
            raise SystemExit(
                f"{self.path}: is of a run with other data or settings; --resume-if-same drops it"
            )
        if not is_same:
            return {}
        for tensor, values in zip(self.tensors, saved["tensors"], strict=True):
            tensor.data.copy_(values)
        for optimiser, state in zip(self.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        print(f"resuming after step {saved['progress']['step']}", flush=True)
        return dict(saved["progress"])

    def save(self, **progress: object) -> None:
        states = [optimiser.state_dict() for optimiser in self.optimisers]
        tensors = [tensor.data for tensor in self.tensors]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(
            {"run": self.run, "tensors": tensors, "optimisers": states, "progress": progress},
            f"{self.path}.part",
        )
        Path(f"{self.path}.part").replace(self.path)


def main() -> None:
    options = parse_options()
    torch.manual_seed(options.seed)
    torch.set_float32_matmul_precision("high")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=options.tokenizer, bos_token="<bos>", eos_token="<eos>", unk_token="<unk>"
    )
    games = Games(options.ids, options.format == "shares", device)
    ids = games.ids
    if len(ids) == 0 or ids[-1] != tokenizer.eos_token_id:
        raise SystemExit(f"{options.ids}: is empty, or cut off inside a game")
    if options.epochs:
        needed = math.ceil(options.epochs * int((ids == tokenizer.bos_token_id).sum()) / options.batch)
        options.steps = min(options.steps or needed, needed)
    options.steps = options.steps or 5000
    model = make_model(options, tokenizer).to(device).train()
    if model.config.activation_function == "gelu_new":
        for block in model.transformer.h:
            block.mlp.act = torch.nn.GELU("tanh")  # The same in one kernel.
    tokens = [token or "" for token in tokenizer.convert_ids_to_tokens(range(model.config.vocab_size))]

    # A token's embedding is its own row plus one for each of its traits. Their sum is what is saved.
    kin = kinship(tokens).to(device)
    tables = list(dict.fromkeys([model.transformer.wte.weight, model.lm_head.weight]))
    traits = [torch.zeros(kin.shape[1], model.config.n_embd, device=device).requires_grad_() for _ in tables]
    matrices = [weights for weights in model.transformer.h.parameters() if weights.dim() == 2]
    vectors = [weights for weights in model.parameters() if weights.dim() == 1]
    rows = [*tables, *traits, model.transformer.wpe.weight]
    rates = {"lr": options.learning_rate, "weight_decay": options.weight_decay}
    adamw = torch.optim.AdamW([{"params": rows}, {"params": vectors, "weight_decay": 0}], **rates)
    optimisers = [Muon(matrices, **rates), adamw]

    checkpoint = Checkpoint(options, [*matrices, *vectors, *rows], optimisers, games)
    past = checkpoint.resume(options.resume_if_same)
    log = past.get("log", ["step\tepoch\tsamples\tseconds\tlearning_rate\ttrain_loss\ttest_loss"])
    context = model.config.n_positions
    distances = torch.arange(context, device=device)[:, None] - torch.arange(context, device=device)
    batches = enumerate(packed_batches(ids, tokenizer.bos_token_id, options.batch, context, options.seed), 1)
    next(itertools.islice(batches, past.get("step", 0), past.get("step", 0)), None)
    started, samples, done = (
        time.monotonic() - past.get("seconds", 0),
        past.get("samples", 0),
        past.get("done", 0.0),
    )
    for step, batch in batches:
        samples += int((batch[2] >= 0).sum())
        sources, places, game = batch.to(device)
        middle = done + (0 if options.minutes else 0.5 / options.steps)
        climb, fall = middle / max(options.warmup, 1e-9), (1 - middle) / (1 - options.warmup)
        rate = options.learning_rate * min(climb, fall)
        summed = [table + kin @ shared for table, shared in zip(tables, traits, strict=True)]
        sees = (distances >= 0) & (distances <= places[:, None, :, None])
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            embedded = torch.nn.functional.embedding(ids[sources], summed[0])
            states = model.transformer(
                inputs_embeds=embedded, position_ids=places, attention_mask=sees, use_cache=False
            )[0]
            logits = states.flatten(0, 1) @ summed[-1].T
        loss = mean_loss(logits, games, sources.flatten(), game.flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*matrices, *vectors, *rows], 1.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()

        seconds, before = time.monotonic() - started, done
        done = seconds / 60 / options.minutes if options.minutes else step / options.steps
        if int(done * REPORTS) > int(before * REPORTS):
            if not loss.isfinite():
                raise SystemExit(f"the loss is not finite at step {step}; try a lower --learning-rate")
            epoch = samples / len(ids)
            log.append(f"{step}\t{epoch:.4f}\t{samples}\t{seconds:.3f}\t{rate:.4g}\t{loss:.6g}\t")
            if done < 1:
                checkpoint.save(step=step, samples=samples, seconds=seconds, done=done, log=log)
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
        if done >= 1:
            break

    for table, shared in zip(tables, traits, strict=True):
        table.data += kin @ shared.data
    model.config.plypipe_conditions = commonest_conditions(ids, tokens)
    tokenizer.save_pretrained(options.output)
    if options.log:
        options.log.write_text("\n".join(log) + "\n")
    model.save_pretrained(options.output)
    checkpoint.path.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
