"""The targets on the engine's ports: random initial state, strict RAMs, stalls and garbage.

There is no reset between cases, so each also shows that the one before left nothing behind.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from random import Random

from signet.backends.sim.simulator import Simulator
from signet.flow.builder import Variant
from signet.spec.presets import Preset
from verification.fuzz.campaign import Case

EngineCase = Callable[[Simulator, Preset, Random], str]


@contextmanager
def target(case: EngineCase, build: Preset) -> Iterator[Case]:
    with closing(Simulator(build, Variant(strict=True), state_seed=1)) as engine:
        yield partial(with_noise, case, engine, build)


def with_noise(case: EngineCase, engine: Simulator, build: Preset, draw: Random) -> str:
    stalls = draw.choice([0, 0, 0.1, 0.5])
    engine.set_noise(draw.getrandbits(32), input_stalls=stalls, output_stalls=stalls, garbage=True)
    return case(engine, build, draw)
