"""Fine-tune an encoder and all the heads together, on a GPU if there is one."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import torch
from torch.nn import functional

from ...errors import ModelError
from ...scorers.network.bert import LINEAR, Bert, Design, fast_products
from ...scorers.network.encoder import FineTunedEncoder, mark_numbers, tokenizer_of
from ...scorers.network.pieces import Splitter
from .heads import SIZES, Training, commonest, first_weights, loss
from .imitation import Imitation
from .lessons import Lesson
from .preparing import Ontology
from .pruning import pruned
from .quantizing import to_onnx

logger = logging.getLogger("spacy")

_CORES = torch.get_num_threads()
_WARM_UP = 0.04
_MOST_MARKS = 400
_STEPS_TO_MATCH = 24
_SECONDS_BETWEEN_SAVES = 240


@dataclass(frozen=True)
class Recipe:
    design: Design
    passes: dict[str, float]
    """How often the lessons of each source are seen. Other sources are left out."""
    last: Sequence[str]
    """The sources that have the last tenth of the training to themselves."""
    encoder_rate: float
    head_rate: float = 1e-3
    dropout: float = 0.1
    share_pieces: int = 500
    shares: int = 1
    """A step's shares each get a thread, which is faster than dividing a small product."""
    imitation: float = 0.0
    """The weight of the distance from the teacher's word vectors, in the loss."""
    most_pieces: int = 0
    """The size to which a student's vocabulary is cut. With 0, it stays whole."""
    seed: int = 0


class Trainer:
    def __init__(self, recipe: Recipe, lessons: list[Lesson], ontology: Ontology) -> None:
        """Takes the list of lessons for its own, so as not to hold their features twice."""
        torch.manual_seed(recipe.seed)
        self.recipe, self.ontology, self.lessons = recipe, ontology, lessons
        self.bert = Bert(recipe.design)
        self.marks = commonest((lesson.words.marks for lesson in lessons), _MOST_MARKS)
        self.vocabularies, self.heads = {}, {}
        for name, size in SIZES.items():
            asked = [x.exercises[name].question for x in lessons if name in x.exercises]
            if not asked:
                raise ModelError(f"No lesson teaches '{name}'. Add a corpus that annotates it.")
            self.vocabularies[name] = commonest((q.sparse for q in asked), size.features)
            first = first_weights(size, asked[0], self.bert.width, len(self.vocabularies[name]))
            self.heads[name] = {key: x.to(self.bert.device) for key, x in first.items()}
        for number, lesson in enumerate(lessons):
            lessons[number] = self._numbered(lesson)
        split = Splitter(tokenizer_of(recipe.design.repo), recipe.design.window)
        self.pieces = [split(lesson.words) for lesson in lessons]
        self.trained = self._open_encoder()
        self._imitation = (
            Imitation(lessons, self.bert.width, self.bert.device) if recipe.imitation else None
        )
        self._below: dict[int, Any] = {}
        self._threads = ThreadPoolExecutor(recipe.shares)
        torch.set_num_threads(max(_CORES // recipe.shares, 1))

    def train(self, checkpoint: Path, deadline: float = float("inf")) -> bool:
        """Go on from the checkpoint, if there is one. False if the deadline came first."""
        groups = self._parameter_groups()
        rates = [group["lr"] for group in groups]
        parameters = [x.requires_grad_() for group in groups for x in group["params"]]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        steps = list(self._steps(list(self._shares())))
        done = self._resume(checkpoint, parameters, optimizer, len(steps))
        saved_at, losses = time.monotonic(), Counter[str]()
        for step in range(done, len(steps)):
            passed = (step + 1) / (len(steps) + 1)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(passed / _WARM_UP, (1 - passed) / (1 - _WARM_UP))
            seed = self.recipe.seed * len(steps) + step
            losses.update(self._backward(steps[step], seed, parameters))
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
            optimizer.step()
            now = time.monotonic()
            if now > min(saved_at + _SECONDS_BETWEEN_SAVES, deadline) or step + 1 == len(steps):
                pieces = losses.pop("pieces")
                each = ", ".join(f"{name} {losses[name] / pieces:.4f}" for name in SIZES)
                speed = pieces / (now - saved_at)
                logger.info("Step %d of %d, %d pieces/s: %s", step + 1, len(steps), speed, each)
                state = [self._plan(len(steps)), step + 1, parameters, optimizer.state_dict()]
                torch.save(state, checkpoint.with_suffix(".partial"))
                checkpoint.with_suffix(".partial").replace(checkpoint)
                saved_at, losses = now, Counter()
                if now > deadline:
                    return step + 1 == len(steps)
        return True

    def network(self) -> dict[str, Any]:
        """The state of a `NetworkScorer`: adapters stay adapters, and a whole encoder is ONNX."""
        design = self.recipe.design
        encoder = {"design": asdict(design), "marks": self.marks.hashes, "width": self.bert.width}
        if design.rank:
            encoder["trained"] = _arrays({name: self.bert.weights[name] for name in self.trained})
        else:
            tokenizer, kept = tokenizer_of(design.repo), None
            if self.recipe.most_pieces:
                seen = {piece for own in self.pieces for piece in own.ids.tolist()}
                tokenizer, kept = pruned(tokenizer, seen, self.recipe.most_pieces)
            encoder |= {"onnx": to_onnx(self.bert, kept), "tokenizer": tokenizer}
        heads = {
            name: {"features": self.vocabularies[name].hashes, "weights": _arrays(weights)}
            for name, weights in self.heads.items()
        }
        shared = FineTunedEncoder(srsly.msgpack_dumps(encoder)).get_state()
        return {"encoder": shared, "heads": heads, **asdict(self.ontology)}

    def _numbered(self, lesson: Lesson) -> Lesson:
        exercises = {}
        for name, exercise in lesson.exercises.items():
            columns: Any = self.vocabularies[name].columns(exercise.question.sparse)
            question = replace(exercise.question, sparse=columns.astype(np.int16))
            exercises[name] = replace(exercise, question=question)
        return replace(lesson, exercises=exercises)

    def _open_encoder(self) -> list[str]:
        """Add the marks and adapters. Gives the names of the weights to train."""
        design, weights = self.recipe.design, self.bert.weights
        added = {"marks": torch.zeros(1 + len(self.marks), self.bert.width)}
        layers = tuple(f"encoder.layer.{n}." for n in range(design.frozen, design.layers))
        for name in [layer + part for layer in layers for part in LINEAR if design.rank]:
            outputs, inputs = weights[f"{name}.weight"].shape
            added[f"{name}.down"] = torch.randn(inputs, design.rank) * inputs**-0.5
            added[f"{name}.up"] = torch.zeros(design.rank, outputs)
        own = [
            n
            for n, x in weights.items()
            if n.startswith(layers) and not (design.rank and x.ndim > 1)
        ]
        weights |= {name: tensor.to(self.bert.device) for name, tensor in added.items()}
        return [*added, *own]

    def _parameter_groups(self) -> list[dict[str, Any]]:
        recipe, weights = self.recipe, self.bert.weights
        encoder = [weights[name] for name in self.trained if name != "marks"]
        tables = [head["embeddings"] for head in self.heads.values()]
        rest = [x for head in self.heads.values() for key, x in head.items() if key != "embeddings"]
        rest += [self._imitation.weights] if self._imitation else []
        return [
            {"params": encoder, "lr": recipe.encoder_rate, "weight_decay": 0.01},
            {"params": [weights["marks"]], "lr": recipe.head_rate / 2, "weight_decay": 0.01},
            {"params": tables, "lr": recipe.head_rate * 2, "weight_decay": 0.1},
            {"params": rest, "lr": recipe.head_rate, "weight_decay": 0.05},
        ]

    def _shares(self) -> Iterator[list[int]]:
        """Each lesson's passes are spread evenly over the training."""
        recipe, random, timed = self.recipe, np.random.default_rng(self.recipe.seed), []
        for number, lesson in enumerate(self.lessons):
            passes = recipe.passes[lesson.source]
            end = 1.0 if lesson.source in recipe.last else 0.9
            count = int(passes + random.random())
            timed += [(end * (turn + random.random()) / count, number) for turn in range(count)]
        share: list[int] = []
        for _, number in sorted(timed):
            share.append(number)
            if self._size(share) >= recipe.share_pieces:
                yield share
                share = []
        yield from [share] if share else []

    def _steps(self, shares: list[list[int]]) -> Iterator[list[list[int]]]:
        """Shares of like size make a step, so that no thread waits long for another."""
        count, random = self.recipe.shares, np.random.default_rng(self.recipe.seed)
        for first in range(0, len(shares), count * _STEPS_TO_MATCH):
            nearby = sorted(shares[first : first + count * _STEPS_TO_MATCH], key=self._size)
            for start in random.permutation(range(0, len(nearby), count)):
                yield nearby[start : start + count]

    def _size(self, share: list[int]) -> int:
        return sum(len(self.pieces[number].ids) for number in share)

    def _plan(self, steps: int) -> str:
        return repr((self.recipe, steps, sum(len(pieces.ids) for pieces in self.pieces)))

    def _resume(self, checkpoint: Path, parameters: list[Any], optimizer: Any, steps: int) -> int:
        if not checkpoint.is_file():
            return 0
        plan, done, saved, state = torch.load(checkpoint, self.bert.device, weights_only=True)
        if plan != self._plan(steps):
            logger.info("%s is of another recipe or other lessons. Starting again.", checkpoint)
            return 0
        with torch.no_grad():
            for parameter, values in zip(parameters, saved, strict=True):
                parameter.copy_(values)
        optimizer.load_state_dict(state)
        return int(done)

    def _backward(self, step: list[list[int]], seed: int, parameters: list[Any]) -> "Counter[str]":
        def learn(place: int) -> tuple[Any, "Counter[str]"]:
            ops = Training(seed * self.recipe.shares + place, self.bert.device)
            total, losses = self._loss(step[place], ops)
            return torch.autograd.grad(total / len(step), parameters, allow_unused=True), losses

        gradients, losses = zip(*self._threads.map(learn, range(len(step))), strict=True)
        for parameter, *parts in zip(parameters, *gradients, strict=True):
            known = [part for part in parts if part is not None]
            parameter.grad = sum(known[1:], known[0]).contiguous() if known else None
        return sum(losses, Counter())

    def _loss(self, share: list[int], ops: Training) -> tuple[Any, "Counter[str]"]:
        lessons, pieces = [self.lessons[n] for n in share], [self.pieces[n] for n in share]
        marks = [
            mark_numbers(self.marks, lesson.words.marks, own)
            for lesson, own in zip(lessons, pieces, strict=True)
        ]
        lengths = [length for own in pieces for length in own.lengths]
        with fast_products():
            states = torch.cat([self._frozen_states(number) for number in share])
            drop = partial(ops.drop, rate=self.recipe.dropout)
            states = self.bert.above(states, np.vstack(marks), lengths, drop)
        states, total = functional.pad(states, (0, 0, 0, 1)), 0
        losses = Counter(pieces=sum(lengths))
        starts = accumulate((len(own.ids) for own in pieces), initial=0)
        for lesson, own, start in zip(lessons, pieces, starts, strict=False):
            rows = np.append(np.where(own.first < 0, -1, own.first + start), -1) % len(states)
            vectors = states.index_select(0, torch.tensor(rows, device=states.device))
            if self._imitation:
                total = total + self.recipe.imitation * self._imitation.loss(vectors, lesson)
            for name, exercise in lesson.exercises.items():
                value = loss(self.heads[name], vectors, exercise, ops)
                total = total + SIZES[name].weight * value
                losses[name] += value.item()
        return total / max(sum(lengths), self.recipe.share_pieces), losses

    def _frozen_states(self, number: int) -> Any:
        if number in self._below:
            return self._below[number].to(self.bert.device, torch.float32)
        with torch.no_grad():
            states = self.bert.below(self.pieces[number].ids, self.pieces[number].lengths).half()
        if self.recipe.design.frozen:
            self._below[number] = states.cpu()
        return states.float()


def _arrays(tensors: dict[str, Any]) -> dict[str, Any]:
    return {name: x.detach().cpu().numpy().astype(np.float16) for name, x in tensors.items()}
