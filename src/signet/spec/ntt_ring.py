"""Z_q[x] / (x^n + 1): whether the core can compute in it, and the constants that it then needs."""

from math import isqrt

from signet.spec.arguments import as_type
from signet.spec.errors import InputError, WrongTypeError
from signet.spec.ntt_design import DEGREES, DIGIT_BITS, MAX_DEGREES, WIDTHS, Build, as_integer


class Ring:
    """With `incomplete`, the transform stops a layer early, as ML-KEM's does.

    `root` is a root of unity of order 2n, or n if incomplete. By default it is the smallest, which
    is the one of FIPS 203 and FIPS 204.
    """

    def __init__(
        self, modulus: int, degree: int = 256, *, incomplete: bool = False, root: int | None = None
    ) -> None:
        modulus, degree = as_integer("modulus", modulus), as_integer("degree", degree)
        root = None if root is None else as_integer("root", root)
        if incomplete not in (False, True):
            raise WrongTypeError(f"incomplete must be True or False, not {incomplete!r:.40}")
        if degree not in DEGREES:
            raise InputError(f"the degree must be 128, 256, 512, 1024 or 2048, not {degree!r}")
        self.modulus, self.degree, self.incomplete = modulus, degree, bool(incomplete)
        self.order = degree if incomplete else 2 * degree
        self._check_modulus()
        if root is not None and not (0 < root < modulus and self._is_root(root)):
            raise InputError(f"{root} is not a root of unity of order {self.order} mod {modulus}")
        self.root = root or self._smallest_root()

    @property
    def layers(self) -> int:
        return self.order.bit_length() - 2

    def smallest_build(self, butterflies: int = Build.butterflies) -> Build:
        width = max(self.modulus.bit_length(), WIDTHS[0])
        return Build(butterflies, width, max(self.degree, MAX_DEGREES[0]))

    def twiddles(self, build: Build) -> list[int]:
        """The table: R^2, and then R * root^BitReverse(m) for each further m."""
        as_type("build", build, Build, "a Build")
        if self.modulus.bit_length() > build.width:
            raise InputError(f"{self.modulus} does not fit the core's {build.width} bits")
        if self.degree > build.max_degree:
            raise InputError(f"the core's degree is at most {build.max_degree}, not {self.degree}")
        q, r = self.modulus, 2**build.montgomery_bits
        exponents = (int(f"{m:0{self.layers}b}"[::-1], 2) for m in range(1, 2**self.layers))
        return [r * r % q, *(r * pow(self.root, exponent, q) % q for exponent in exponents)]

    def _check_modulus(self) -> None:
        q = self.modulus
        if not 2 <= q < 2 ** WIDTHS[-1]:
            raise InputError(f"the modulus must be a prime below 2^{WIDTHS[-1]}, not {q!r}")
        if factor := next((d for d in range(2, isqrt(q) + 1) if q % d == 0), None):
            raise InputError(f"the modulus must be prime, and {q} is {factor} * {q // factor}")
        if (q - 1) % self.order:
            reason = f"{q} has no root of unity of order {self.order}: {q} - 1 is no multiple of it"
            if (q - 1) % self.degree == 0:
                reason += "; an incomplete transform, which stops a layer early, needs none"
            raise InputError(reason)
        if q % 2**DIGIT_BITS != 1:
            raise InputError(f"the core needs a modulus that is 1 modulo 256, and {q} is not")

    def _is_root(self, candidate: int) -> bool:
        return pow(candidate, self.order // 2, self.modulus) == self.modulus - 1

    def _smallest_root(self) -> int:
        q = self.modulus
        one = next(filter(self._is_root, (pow(g, (q - 1) // self.order, q) for g in range(2, q))))
        return min(pow(one, odd, q) for odd in range(1, self.order, 2))
