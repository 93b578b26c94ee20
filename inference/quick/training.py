"""Training `quick` within a time budget: encode a pool of tiles once, then fit the head to it."""

import random
import time
from collections import Counter, defaultdict, deque

import torch
from torch import Tensor, nn

from inference.clock import RunClock
from inference.devices import best_device
from inference.families import Lesson, Model
from inference.quick.backbone import Backbone, normalise
from inference.quick.losses import Example, close_up_loss, make_example, tile_loss
from inference.quick.network import Head
from inference.quick.settings import Settings, choose_settings
from inference.quick.tiles import CloseUp, cut_examples

# Shares of the time budget
ENCODING_SHARE = 0.4
MAX_SCORING_SHARE = 0.25
MAX_START_UP_SHARE = 0.3  # a slower start, such as the first download, lengthens the run
# However slow the machine, a run does this much.
MIN_TILES = 32
MIN_STEPS = 120
# These two bound the memory, however many frames there are.
MAX_TILES = 600
MAX_CLOSE_UPS = 4000

TILES_PER_STEP = 4
CLOSE_UPS_PER_STEP = 12
LEARNING_RATE = 4e-3


class Pool:
    """Encoded tiles and close-ups. When it is full, new ones push out the oldest."""

    def __init__(self, lesson: Lesson, settings: Settings, backbone: Backbone) -> None:
        self.examples: deque[Example] = deque(maxlen=MAX_TILES)
        per_class = MAX_CLOSE_UPS // len(lesson.classes) + 1
        self.close_ups: dict[int, deque[CloseUp]] = defaultdict(lambda: deque(maxlen=per_class))
        self.class_counts: Counter[int] = Counter()
        self.frames: set[str] = set()
        self.tiles = 0
        self.seconds = 0.0
        self._source = cut_examples(lesson, settings)
        self._backbone = backbone

    def grow(self) -> None:
        started = time.monotonic()
        tiles, close_ups = next(self._source)
        pixels = torch.stack([tile.pixels for tile in tiles]).to(self._backbone.positions.device)
        encoded = self._backbone(normalise(pixels)).permute(0, 2, 3, 1).half().cpu()
        self.examples.extend(map(make_example, tiles, encoded))
        for close_up in close_ups:
            self.close_ups[close_up.class_index].append(close_up)
            self.class_counts[close_up.class_index] += 1
        self.frames.add(tiles[0].frame)
        self.tiles += len(tiles)
        self.seconds += time.monotonic() - started


class Learner:
    def __init__(self, lesson: Lesson, settings: Settings, pool: Pool) -> None:
        self.device = best_device()
        self.head = Head(len(lesson.classes), settings.object_size).to(self.device)
        self.pool = pool
        self.steps = 0
        self._generator = random.Random(lesson.seed)
        self._optimiser = torch.optim.AdamW(
            self.head.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )
        sample = torch.stack([example.encoded for example in list(pool.examples)[:MIN_TILES]]).float()
        self.head.finder.mean[:, 0, 0] = sample.mean((0, 1, 2))
        self.head.finder.deviation[:, 0, 0] = sample.std((0, 1, 2)) + 1e-3

    def step(self, fraction: float) -> float:
        """One update, at this fraction of the way through training."""
        for group in self._optimiser.param_groups:
            group["lr"] = LEARNING_RATE * min((self.steps + 1) / 15, 1, 1.5 * (1 - fraction) + 0.01)
        batch = self._generator.sample(self.pool.examples, TILES_PER_STEP)
        loss = tile_loss(self.head, batch, self._class_weights())
        if len(self.pool.close_ups) > 1:
            kinds = self._generator.choices(list(self.pool.close_ups.values()), k=CLOSE_UPS_PER_STEP)
            loss = loss + close_up_loss(
                self.head, [self._generator.choice(kind) for kind in kinds], self.device
            )
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.head.parameters(), 5, error_if_nonfinite=True, foreach=True)
        self._optimiser.step()
        self.steps += 1
        return loss.item()

    def _class_weights(self) -> Tensor:
        """A rare class, such as a lost tag, counts nearly as much as a common one."""
        counts = torch.tensor([self.pool.class_counts[index] for index in range(len(self.head.taught))])
        self.head.taught.copy_(counts > 0)
        weights = counts.sum() / counts.count_nonzero() / counts.clamp(min=1)
        return (weights.clamp(max=5) * (counts > 0)).to(self.device)


def train(lesson: Lesson, clock: RunClock) -> Model:
    torch.manual_seed(lesson.seed)
    settings = choose_settings(lesson.frames)
    backbone = Backbone()
    if not lesson.from_scratch:
        backbone.load_pretrained()
    # Saved at half precision, so the head learns from the weights that it will be used with.
    backbone.half().float().to(best_device())

    started = clock.elapsed
    seconds = clock.budget - min(started, MAX_START_UP_SHARE * clock.budget)
    clock.expect(seconds)
    pool = Pool(lesson, settings, backbone)
    scoring = 0.0
    while (
        pool.tiles < MIN_TILES
        or not pool.class_counts
        or (pool.tiles < MAX_TILES and pool.seconds < ENCODING_SHARE * (seconds - scoring))
    ):
        pool.grow()
        frame_seconds = 1.3 * pool.seconds / pool.tiles * (settings.input_size / settings.tile_size) ** 2
        scoring = min(lesson.frames_to_score * frame_seconds, MAX_SCORING_SHARE * seconds)

    learner = Learner(lesson, settings, pool)
    _fit(learner, clock, started + seconds - scoring, lesson.frames_to_score * frame_seconds)
    weights = nn.ModuleDict({"backbone": backbone.half(), "head": learner.head}).state_dict()
    used = {"frames": len(pool.frames), "tiles": pool.tiles, "steps": learner.steps}
    return Model("quick", lesson.classes, lesson.shape, settings.model_dump() | used, weights)


def _fit(learner: Learner, clock: RunClock, deadline: float, seconds_after: float) -> None:
    clock.phase = "training"
    started = clock.elapsed
    fraction = 0.0
    while fraction < 1:
        if learner.pool.seconds < ENCODING_SHARE * clock.elapsed and learner.pool.tiles >= MAX_TILES:
            learner.pool.grow()
        loss = learner.step(fraction)
        clock.loss = (
            loss if clock.loss is None else clock.loss + max(0.05, 1 / learner.steps) * (loss - clock.loss)
        )
        spent = clock.elapsed - started
        fraction = min(spent / max(deadline - started, 1e-3), learner.steps / MIN_STEPS)
        if learner.steps >= 10:  # the first are slow
            clock.expect(max(spent / fraction - spent, 0) + seconds_after)
