"""The LightningModule. It scores lemma strings, from the same predictor that the runtime uses."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch

from lemmaflow.corpus.datasets import EvaluationSet
from lemmaflow.corpus.records import Record
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Outcome, Prediction, Scores, accuracies, outcomes
from lemmaflow.morphology.arrays import Arrays
from lemmaflow.runtime.predictor import NO_CALIBRATION, Predictor
from lemmaflow.training.checkpoints import Bundle, read_checkpoint, reading_checkpoint
from lemmaflow.training.metrics import LemmaAccuracy, fit_calibration
from lemmaflow.training.parts import build_network

_OPTIMIZERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}


@dataclass
class ScoredSet:
    data: EvaluationSet
    predictions: list[Prediction]
    scores: Scores

    def outcomes(self) -> list[Outcome]:
        return list(outcomes(self.data.records, self.predictions, self.data.ignore_case))


def predict(predictor: Predictor, records: Sequence[Record]) -> list[Prediction]:
    ranked = {
        True: predictor.sentences([record.words for record in records if record.is_sentence]),
        False: predictor.expressions([record for record in records if not record.is_sentence]),
    }
    lemmas = {kind: iter(found.lemmas[:, 0].tolist()) for kind, found in ranked.items()}
    shares = {kind: iter(found.probabilities[:, 0].tolist()) for kind, found in ranked.items()}

    def take(values: dict[bool, Any], record: Record) -> list[Any]:
        return list(itertools.islice(values[record.is_sentence], len(record.words) if record.is_sentence else 1))

    return [Prediction(take(lemmas, record), take(shares, record)) for record in records]


class LemmaModule(lightning.LightningModule):
    def __init__(
        self, bundle: Bundle, allowed: Collection[str], optimizer: dict[str, Any] | None = None, seed: int = 0
    ) -> None:
        super().__init__()
        self.bundle, self._optimizer, self._seed = bundle, optimizer or {}, seed
        self.network = build_network(bundle.architecture, bundle.frontend, allowed)
        self.calibration: Sequence[Sequence[float]] = NO_CALIBRATION
        self.history: list[dict[str, float]] = []
        self.sets = bundle.dev  # what the next validation or test scores
        self.results: list[ScoredSet] = []
        self._packed: dict[str, Any] | None = None
        self._losses: list[torch.Tensor] = []

    @classmethod
    def load(cls, path: Path, allowed: Collection[str]) -> "LemmaModule":
        bundle, checkpoint = read_checkpoint(path, allowed)
        with reading_checkpoint(path):
            module = cls(bundle, allowed)
            module.load_state_dict(checkpoint["state_dict"])
            module.on_load_checkpoint(checkpoint)
        return module.eval()

    def inherit(self, older: "LemmaModule") -> None:
        """Takes over the weights of a model with smaller tables; new rows stay as initialised."""
        weights = older.state_dict()
        with torch.no_grad():
            for name, values in self.state_dict().items():
                if name in weights:
                    values[tuple(map(slice, weights[name].shape))] = weights[name]

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._packed = self._packed or self.bundle.pack()
        checkpoint["lemmaflow"] = {
            **self._packed,
            "calibration": list(map(list, self.calibration)),
            "history": self.history,
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.calibration, self.history = checkpoint["lemmaflow"]["calibration"], checkpoint["lemmaflow"]["history"]

    def run_stage(self, stage: str, inputs: Arrays) -> Arrays:
        with torch.no_grad():
            outputs = self.network.stage(
                stage, {name: torch.as_tensor(v, device=self.device) for name, v in inputs.items()}
            )
        return {name: (v.float() if v.is_floating_point() else v).cpu().numpy() for name, v in outputs.items()}

    def predictor(self) -> Predictor:
        return Predictor(self.bundle.frontend, self.run_stage, self.calibration)

    def configure_optimizers(self) -> Any:
        settings, steps = self._optimizer, self.trainer.estimated_stepping_batches
        if settings["name"] not in _OPTIMIZERS:
            raise LemmaflowError(f"Unknown optimizer {settings['name']!r}. Choose from: {', '.join(_OPTIMIZERS)}.")
        optimizer = _OPTIMIZERS[settings["name"]](
            self.parameters(),
            lr=settings["lr"],
            betas=(0.9, settings["beta2"]),
            weight_decay=settings["weight_decay"],
            # In mixed precision Lightning cannot clip a fused optimizer's gradients.
            fused=self.device.type == "cpu" and self.trainer.precision == "32-true" or None,
        )

        def factor(step: int) -> float:
            rising = (step + 1) / max(settings["warmup"] * steps, 1)
            return min(1.0, rising, max(1 - step / steps, 0) / settings["decay"] if settings["decay"] else 1.0)

        return [optimizer], [{"scheduler": torch.optim.lr_scheduler.LambdaLR(optimizer, factor), "interval": "step"}]

    def on_train_epoch_start(self) -> None:
        torch.manual_seed(
            int(np.random.SeedSequence([self._seed, self.current_epoch, self.global_rank]).generate_state(1)[0])
        )
        self._losses = []

    def training_step(self, batch: dict[str, Any], _: int) -> torch.Tensor:
        loss = self.network(batch)
        self._losses.append(loss.detach())
        if len(self._losses) % self.trainer.log_every_n_steps == 0:  # type: ignore[attr-defined]
            self.log("train/loss", loss, prog_bar=True, batch_size=1)
        return loss

    def _score(self, number: int, predictor: Predictor) -> None:
        data, processes = self.sets[number], self.trainer.world_size
        records = data.records[self.global_rank :: processes]
        predictions = predict(predictor, records)
        metric = LemmaAccuracy(self.bundle.memory, data.ignore_case).to(self.device)
        metric.update(list(outcomes(records, predictions, data.ignore_case)))
        shares: list[Any] = [predictions] * processes
        if processes > 1:
            torch.distributed.all_gather_object(shares, predictions)
        everything = [shares[place % processes][place // processes] for place in range(len(data.records))]
        self.results = [*self.results[:number], ScoredSet(data, everything, accuracies(metric.compute().tolist()))]

    def validation_step(self, number: int, _: int) -> None:
        self._score(number, Predictor(self.bundle.frontend, self.run_stage))

    def test_step(self, number: int, _: int) -> None:
        self._score(number, self.predictor())

    def on_validation_epoch_end(self) -> None:
        scored = [outcome for result in self.results for outcome in result.outcomes() if not outcome.record.corrected]
        with torch.inference_mode(False), torch.enable_grad():
            self.calibration = [
                fit_calibration([o for o in scored if o.record.is_sentence is kind]) for kind in (True, False)
            ]
        epoch = {"train_loss": torch.stack(self._losses).mean().item()} if self._losses else {}
        for key in ("accuracy", "unseen_accuracy"):
            if values := [result.scores[key] for result in self.results if result.scores[key] is not None]:
                epoch[f"dev_{key}"] = sum(values) / len(values)
                self.log(f"dev/{key}", epoch[f"dev_{key}"], prog_bar=True)
        self.history.append(epoch)
