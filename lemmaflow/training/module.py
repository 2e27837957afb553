"""The LightningModule. It scores lemma strings, from the same predictor that the runtime uses."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import torch

from lemmaflow.corpus.datasets import EvaluationSet
from lemmaflow.errors import LemmaflowError
from lemmaflow.evaluation.scores import Outcome, Scores, accuracies, outcomes, tag_accuracies, tally
from lemmaflow.heads.codec import Codec, PreparedForms
from lemmaflow.layers.network import Batch
from lemmaflow.layers.transformer import Transformer
from lemmaflow.model.model_file import ModelFile
from lemmaflow.model.preprocessor import Preprocessor
from lemmaflow.runtime.calibration import NO_CALIBRATION
from lemmaflow.runtime.predictor import Predictor, predict
from lemmaflow.stored import Json
from lemmaflow.text import subwords
from lemmaflow.text.arrays import Arrays
from lemmaflow.text.records import Prediction
from lemmaflow.training.checkpoints import Checkpoint, CheckpointData, read_checkpoint, reading_checkpoint
from lemmaflow.training.datamodules import LemmaDataModule, all_gathered
from lemmaflow.training.export.calibration import fit_calibration
from lemmaflow.training.export.settling import with_fitted_settling
from lemmaflow.training.export.stages import export_graphs
from lemmaflow.training.export.stored_forms import settled_forms
from lemmaflow.training.metrics import LemmaAccuracy
from lemmaflow.training.pretrained.word_encoder import FrozenEncoder, frozen_encoder

_OPTIMIZERS = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}
_FINE_TUNING_RATE = 0.25
_IN_HISTORY = ("accuracy", "unseen_accuracy", "upos_accuracy", "feats_accuracy")  # and in the progress bar
_LOGGED = (*_IN_HISTORY, "seen_accuracy", "ambiguous_accuracy", "word_accuracy")


@dataclass
class ScoredSet:
    data: EvaluationSet
    predictions: list[Prediction]
    outcomes: list[Outcome]
    scores: Scores


def _following(preprocessor: Preprocessor, convention: str) -> Preprocessor:
    """Makes the preprocessor follow a convention. One that it has not learnt counts as its first."""
    return preprocessor.following(convention) if convention in preprocessor.conventions else preprocessor


class LemmaModule(lightning.LightningModule):
    """A network with its training, scoring and export.

    Its layers depend on the corpus, so a new one builds them in `setup`, from the Trainer's data module.
    """

    def __init__(self) -> None:
        super().__init__()
        self.calibration: Sequence[Sequence[float]] = NO_CALIBRATION
        self.history: list[dict[str, float]] = []
        self.results: list[ScoredSet] = []  # of the last validation or test
        self.accuracy = LemmaAccuracy()  # of the set being scored
        self.frozen: FrozenEncoder | None = None
        self._packed: Json | None = None
        self._fitted: Preprocessor | None = None
        self._losses: list[torch.Tensor] = []

    @classmethod
    def load(cls, path: str | Path, allow_classes: Collection[str] = ()) -> "LemmaModule":
        """Loads a module from a checkpoint, or from a run's folder."""
        return cls._restore(read_checkpoint(Path(path), allow_classes))

    @classmethod
    def _restore(cls, checkpoint: Checkpoint) -> "LemmaModule":
        module = cls()
        with reading_checkpoint(checkpoint.path):
            module._build(checkpoint.data)
            module.frozen = frozen_encoder(checkpoint.data.preprocessor.subwords, checkpoint.path.parent)
            module.load_state_dict(checkpoint.state["state_dict"])
            module.on_load_checkpoint(checkpoint.state)
        return module.eval()

    def _build(self, data: CheckpointData) -> None:
        self.data, self._fitted = data, None
        self._dev_forms: dict[str, dict[tuple[str, ...], PreparedForms]] = {}  # they are the same in every epoch
        self.network = data.architecture.build(data.preprocessor)

    @property
    def _transformer(self) -> Transformer | None:
        """The transformer that is fine-tuned, or None if it is frozen or there is none."""
        return self.network.word_encoder.transformer if self.network.word_encoder else None

    def setup(self, stage: str) -> None:
        if stage == "fit":
            self.prepare_for(self.trainer.datamodule)  # type: ignore[attr-defined]

    def prepare_for(self, data: LemmaDataModule) -> None:
        """Builds the network for a data module that has been set up."""
        if getattr(self, "data", None) is data.checkpoint_data:
            return
        self._seed, self._optimizer, self._rate = data.config.seed, data.schedule.optimizer, 1.0
        torch.manual_seed(self._seed)
        self._build(data.checkpoint_data)
        self.frozen = data.frozen
        if data.pretrained and self._transformer:
            self._transformer.load_state_dict(data.pretrained.state_dict())
            data.pretrained = None
        if data.start:
            self.network.inherit(self._restore(data.start).network)
            self._rate = 0.0 if data.only_corrects else _FINE_TUNING_RATE

    def export(self, path: str | Path, scores: Json | None = None) -> None:
        """Writes the model file, after checking it against this module. `scores` go into its `info`."""
        data = self.cpu().eval().data
        dev = [record for dev_set in data.dev for record in dev_set.records[:150]]
        ready = {subwords.STAGE: self.frozen.graph} if self.frozen else {}
        preprocessor = self.fitted_preprocessor()
        graphs = export_graphs(self.network, self.run_stage, preprocessor, dev, ready)
        info = data.info.to_stored() | data.preprocessor.codec.describe() | {"scores": scores or {}}
        if data.architecture.word_encoder:
            info["word_encoder"] = data.architecture.word_encoder_name
        if data.preprocessor.conventions:
            info["conventions"] = data.preprocessor.conventions
        settled = settled_forms(preprocessor, graphs, data.memory, data.info)
        ModelFile(info, preprocessor, list(map(list, self.calibration)), graphs, settled).write(Path(path))

    def on_save_checkpoint(self, checkpoint: Json) -> None:
        self._packed = self._packed or self.data.pack()
        progress = {"calibration": list(map(list, self.calibration)), "history": self.history}
        checkpoint["lemmaflow"] = self._packed | progress

    def on_load_checkpoint(self, checkpoint: Json) -> None:
        self.calibration, self.history = checkpoint["lemmaflow"]["calibration"], checkpoint["lemmaflow"]["history"]
        self._fitted = None

    def transfer_batch_to_device(self, batch: Any, device: torch.device, dataloader_idx: int) -> Any:
        is_text = isinstance(batch, EvaluationSet)
        return batch if is_text else super().transfer_batch_to_device(batch, device, dataloader_idx)

    def run_stage(self, stage: str, inputs: Arrays) -> Arrays:
        if stage == subwords.STAGE and self.frozen:
            return self.frozen(stage, inputs)
        tensors = {name: torch.as_tensor(values, device=self.device) for name, values in inputs.items()}
        with torch.no_grad():
            outputs = self.network.stage(stage, tensors)
        return {name: (v.float() if v.is_floating_point() else v).cpu().numpy() for name, v in outputs.items()}

    def fitted_preprocessor(self) -> Preprocessor:
        """Fits the threshold for settled words, and returns the preprocessor that the model file gets.

        It follows from the weights and the dev set, so no checkpoint holds it.
        """
        if self._fitted is None:
            preprocessor = replace(self.data.preprocessor, context_reach=self.network.context_reach)
            self._fitted = with_fitted_settling(preprocessor, self.run_stage, self.data.dev)
        return self._fitted

    def predictor(self, convention: str = "", decoding: Codec[Any, Any] | None = None) -> Predictor:
        """Returns a predictor over this network. `decoding` is one of its codec's other ways of decoding."""
        preprocessor = self.fitted_preprocessor()
        if decoding:
            preprocessor = replace(preprocessor, codec=decoding)
        return Predictor(_following(preprocessor, convention), self.run_stage, self.calibration)

    def _parameter_groups(self, rate: float) -> list[Json]:
        # A transformer has its own learning rate, and hardly any weight decay, or it would forget what it knows.
        pretrained = list(self._transformer.parameters()) if self._transformer else []
        taken = set(pretrained)
        groups: list[Json] = [{"params": [weights for weights in self.parameters() if weights not in taken]}]
        if pretrained and (settings := self.data.architecture.word_encoder):
            groups.append({"params": pretrained, "lr": settings.lr * rate, "weight_decay": 0.01})
        return groups

    def configure_optimizers(self) -> Any:
        settings, steps = self._optimizer, self.trainer.estimated_stepping_batches
        if settings.name not in _OPTIMIZERS:
            raise LemmaflowError(f"Unknown optimizer {settings.name!r}. Choose from: {', '.join(_OPTIMIZERS)}.")
        # N processes make a batch N times as large, and N times fewer steps.
        rate = self._rate * math.sqrt(self.trainer.world_size)
        optimizer = _OPTIMIZERS[settings.name](
            self._parameter_groups(rate),
            lr=settings.lr * rate,
            betas=(0.9, settings.beta2),
            weight_decay=settings.weight_decay,
            # In mixed precision Lightning cannot clip a fused optimizer's gradients.
            fused=self.device.type == "cpu" and self.trainer.precision == "32-true" or None,
        )

        def factor(step: int) -> float:
            rising = (step + 1) / max(settings.warmup * steps, 1)
            falling = max(1 - step / steps, 0) / settings.decay if settings.decay else 1.0
            return min(1.0, rising, falling)

        return [optimizer], [{"scheduler": torch.optim.lr_scheduler.LambdaLR(optimizer, factor), "interval": "step"}]

    def on_train_epoch_start(self) -> None:
        seeds = np.random.SeedSequence([self._seed, self.current_epoch, self.global_rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self._losses, self._fitted = [], None

    def training_step(self, batch: Batch, _: int) -> torch.Tensor:
        loss = self.network(batch)
        self._losses.append(loss.detach())
        if len(self._losses) % self.trainer.log_every_n_steps == 0:  # type: ignore[attr-defined]
            self.log("train/loss", loss, prog_bar=True, batch_size=1)
        return loss

    def score(self, data: EvaluationSet, predictor: Predictor) -> Scores:
        """Returns the accuracies on a set, outside any Trainer."""
        scored = list(outcomes(data.records, predict(predictor, data.records), data.ignore_case))
        return accuracies(tally(scored, self.data.memory, data.ignore_case))

    def _score_step(self, data: EvaluationSet, number: int, predictor: Predictor) -> None:
        # Each process predicts and counts its share of the records, so none is padded or repeated.
        processes = self.trainer.world_size
        records = data.records[self.global_rank :: processes]
        own = predict(predictor, records, tags=True)
        self.accuracy.reset()
        self.accuracy.update(records, own, self.data.memory, data.ignore_case)
        # The calibration and the report need every prediction.
        shares = all_gathered(own) if processes > 1 else [own]
        predictions = [shares[index % processes][index // processes] for index in range(len(data.records))]
        scored = list(outcomes(data.records, predictions, data.ignore_case))
        scores = self.accuracy.compute() | tag_accuracies(data.records, predictions)
        self.results = [*self.results[:number], ScoredSet(data, predictions, scored, scores)]

    def validation_step(self, data: EvaluationSet, number: int) -> None:
        prepared = self._dev_forms.setdefault(data.convention, {})
        preprocessor = _following(self.data.preprocessor, data.convention)
        self._score_step(data, number, Predictor(preprocessor, self.run_stage, prepared=prepared))

    def test_step(self, data: EvaluationSet, number: int) -> None:
        self._score_step(data, number, self.predictor(data.convention))

    def _mean_scores(self) -> dict[str, float]:
        means = {}
        for key in _LOGGED:
            if values := [result.scores[key] for result in self.results if result.scores.get(key) is not None]:
                means[key] = sum(values) / len(values)
        return means

    def dev_standard_error(self) -> float:
        """Computes the standard error of the last validation's mean accuracy, in points."""
        sets = [result.scores for result in self.results if result.scores.get("accuracy") is not None]
        variances = [scores["accuracy"] * (100 - scores["accuracy"]) / scores["count"] for scores in sets]
        return math.sqrt(sum(variances)) / max(len(sets), 1)

    def on_validation_epoch_end(self) -> None:
        if self.trainer.sanity_checking:
            return
        scored = [outcome for result in self.results for outcome in result.outcomes if not outcome.record.corrected]
        words = [outcome for outcome in scored if outcome.record.is_sentence]
        expressions = [outcome for outcome in scored if not outcome.record.is_sentence]
        with torch.inference_mode(False), torch.enable_grad():
            self.calibration = [fit_calibration(words), fit_calibration(expressions)]
        epoch = {"train_loss": torch.stack(self._losses).mean().item()} if self._losses else {}
        for key, mean in self._mean_scores().items():
            self.log(f"dev/{key}", mean, prog_bar=key in _IN_HISTORY)
            if key in _IN_HISTORY:
                epoch[f"dev_{key}"] = mean
        self.history.append(epoch)

    def on_test_epoch_end(self) -> None:
        self.log_dict({f"test/{key}": mean for key, mean in self._mean_scores().items()}, logger=False)
