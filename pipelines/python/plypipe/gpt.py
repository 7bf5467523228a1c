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
IGNORED = -100  # The target that the loss leaves out.
REPORTS = 25


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", type=Path, help="from pgn2tokens --format u16")
    parser.add_argument("--tokenizer", required=True, help="from pgn2tokens --write-tokenizer")
    parser.add_argument("-o", "--output", required=True, help="the folder to save the model in")
    parser.add_argument("--init", help="a model folder to start from, whose size then holds")
    parser.add_argument("--minutes", type=float, help="train for so long, in place of --steps")
    parser.add_argument("--log", type=Path, help="keep a TSV log of the loss here")
    parser.add_argument(
        "--resume-if-same", action="store_true", help="start afresh if the checkpoint is another run's"
    )
    sizes = {"layers": 6, "width": 512, "heads": 8, "context": 512, "batch": 8, "steps": 5000, "seed": 1}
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
    if options.init:
        return GPT2LMHeadModel.from_pretrained(options.init).float()
    config = GPT2Config(
        n_layer=options.layers,
        n_embd=options.width,
        n_head=options.heads,
        n_positions=options.context,
        vocab_size=len(tokenizer),
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        resid_pdrop=0,
        embd_pdrop=0,
        attn_pdrop=0,
    )
    model = GPT2LMHeadModel(config)
    waves = min(16, options.width // 2)
    angles = torch.arange(options.context)[:, None] * math.pi * 0.7 ** torch.arange(waves)
    model.transformer.wpe.weight.data[:, : 2 * waves] = 0.05 * torch.cat([angles.cos(), angles.sin()], 1)
    return model


def packed_batches(
    ids: torch.Tensor, begin: int, games: int, context: int, seed: int
) -> Iterator[torch.Tensor]:
    """Inputs, targets and places, in rows of the context's length. A longer game is cut off."""
    starts = torch.nonzero(ids == begin)[:, 0]
    lengths = (torch.diff(starts, append=starts.new_tensor([len(ids)])) - 1).clamp(max=context)
    random = torch.Generator().manual_seed(seed)
    while True:
        for chosen in torch.randperm(len(starts), generator=random).split(games):
            chosen = chosen[lengths[chosen].argsort(descending=True)]
            sizes = lengths[chosen]
            used: list[int] = []
            offsets = []
            for size in sizes.tolist():
                row = next((row for row, taken in enumerate(used) if taken + size <= context), len(used))
                if row == len(used):
                    used.append(0)
                offsets.append(row * context + used[row])
                used[row] += size
            places = torch.arange(int(sizes.sum())) - (sizes.cumsum(0) - sizes).repeat_interleave(sizes)
            sources = starts[chosen].repeat_interleave(sizes) + places
            batch = torch.tensor([[begin], [IGNORED], [0]]).repeat(1, len(used) * context)
            columns = torch.tensor(offsets).repeat_interleave(sizes) + places
            batch[:, columns] = torch.stack([ids[sources].long(), ids[sources + 1].long(), places])
            yield batch.view(3, -1, context)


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
        ids: torch.Tensor,
    ) -> None:
        self.path = Path(f"{Path(options.output).resolve()}.checkpoint")
        self.tensors, self.optimisers = tensors, optimisers
        # The data and the first weights count by their content, and names of files do not.
        names = ("ids", "tokenizer", "output", "init", "log", "resume_if_same")
        digest = hashlib.sha256(repr({k: v for k, v in vars(options).items() if k not in names}).encode())
        for tensor in (ids, *tensors):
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
    ids = torch.from_numpy(numpy.fromfile(options.ids, dtype="<u2").astype(numpy.int32))
    if len(ids) == 0 or ids[-1] != tokenizer.eos_token_id:
        raise SystemExit(f"{options.ids}: is empty, or cut off inside a game")
    model = make_model(options, tokenizer).to(device).train()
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

    checkpoint = Checkpoint(options, [*matrices, *vectors, *rows], optimisers, ids)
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
        samples += int((batch[1] != IGNORED).sum())
        inputs, targets, places = batch.to(device)
        middle = done + (0 if options.minutes else 0.5 / options.steps)
        climb, fall = middle / max(options.warmup, 1e-9), (1 - middle) / (1 - options.warmup)
        rate = options.learning_rate * min(climb, fall)
        summed = [table + kin @ shared for table, shared in zip(tables, traits, strict=True)]
        sees = (distances >= 0) & (distances <= places[:, None, :, None])
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"):
            embedded = torch.nn.functional.embedding(inputs, summed[0])
            states = model.transformer(
                inputs_embeds=embedded, position_ids=places, attention_mask=sees, use_cache=False
            )[0]
            loss = torch.nn.functional.cross_entropy(states.flatten(0, 1) @ summed[-1].T, targets.flatten())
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
