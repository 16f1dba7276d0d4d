"""Polynomial arithmetic on the simulated core."""

from collections.abc import Iterable, Mapping, Set
from typing import Self

from signet.ntt.simulator import Simulator
from signet.spec.arguments import as_type
from signet.spec.errors import InputError, SimulationError, WrongTypeError
from signet.spec.ntt_design import Build, Memory, Op, as_integer
from signet.spec.ntt_ring import Ring


class Core:
    """A core with a ring's twiddles in it. By default it is the smallest with four butterflies.

    A polynomial is its n coefficients from x^0 up, each smaller in size than the modulus. Results
    are from 0 to q - 1. `cycles` holds those of the last call, by step.
    """

    def __init__(self, ring: Ring, build: Build | None = None) -> None:
        self.ring = as_type("ring", ring, Ring, "a Ring")
        self.build = ring.smallest_build() if build is None else build
        twiddles = ring.twiddles(self.build)
        self._simulator = Simulator(self.build)
        self.cycles = {"load": self._simulator.write(Memory.TWIDDLES, twiddles)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._simulator.close()

    def forward(self, a: Iterable[int]) -> list[int]:
        return self._compute([a], (Op.FORWARD, Memory.A))

    def inverse(self, a: Iterable[int]) -> list[int]:
        return self._compute([a], (Op.INVERSE, Memory.A))

    def pointwise(self, a: Iterable[int], b: Iterable[int]) -> list[int]:
        return self._compute([a, b], (Op.POINTWISE, Memory.A))

    def multiply(self, a: Iterable[int], b: Iterable[int]) -> list[int]:
        """a * b modulo x^n + 1."""
        check_multiplies(self.ring)
        transforms = (Op.FORWARD, Memory.A), (Op.FORWARD, Memory.B)
        return self._compute([a, b], *transforms, (Op.POINTWISE, Memory.A), (Op.INVERSE, Memory.A))

    def _compute(self, operands: list[Iterable[int]], *steps: tuple[Op, Memory]) -> list[int]:
        ring, simulator = self.ring, self._simulator
        checked = [residues(ring, each, name) for name, each in zip("ab", operands, strict=False)]
        cycles = {"load": sum(map(simulator.write, Memory, checked))}
        for op, polynomial in steps:
            spent = simulator.run(
                op, polynomial, ring.degree, ring.modulus, incomplete=ring.incomplete
            )
            if simulator.refused:
                raise SimulationError("the core refused the command")
            cycles[op.name.lower()] = cycles.get(op.name.lower(), 0) + spent
        result, cycles["read"] = simulator.read(Memory.A, ring.degree)
        self.cycles = cycles
        return result


def multiply(a: Iterable[int], b: Iterable[int], modulus: int) -> list[int]:
    """a * b modulo the modulus and x^n + 1, where n is their length."""
    a = _coefficients("a", a)
    ring = Ring(modulus, len(a))
    a, b = residues(ring, a, "a"), residues(ring, b, "b")
    with Core(ring) as core:
        return core.multiply(a, b)


def check_multiplies(ring: Ring) -> None:
    if ring.incomplete:
        raise InputError(
            "an incomplete transform leaves pairs of coefficients, which the core does not multiply"
        )


def residues(ring: Ring, polynomial: Iterable[int], name: str = "polynomial") -> list[int]:
    values = _coefficients(name, polynomial)
    if len(values) != ring.degree:
        raise InputError(f"{name}: a polynomial has {ring.degree} coefficients, not {len(values)}")
    for index, value in enumerate(values):
        if abs(value) >= ring.modulus:
            cause = f"coefficient {index} is not smaller in size than {ring.modulus}"
            raise InputError(f"{name}: {cause}")
    return [value % ring.modulus for value in values]


def _coefficients(name: str, polynomial: Iterable[int]) -> list[int]:
    # A dict or a table would give its keys, and a set has no order.
    try:
        if isinstance(polynomial, str | Mapping | Set) or getattr(polynomial, "ndim", 1) != 1:
            raise TypeError(f"it is of type {type(polynomial).__name__}")
        return [as_integer(f"{name}[{index}]", value) for index, value in enumerate(polynomial)]
    except TypeError as error:
        raise WrongTypeError(f"{name} must be a list of integers: {error}") from None
