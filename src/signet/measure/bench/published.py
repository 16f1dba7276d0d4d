"""Other designs' cycles and area, as their authors report them."""

from dataclasses import dataclass

SECOND_HAND = "† read in another paper's table or in an extract"

# ML-DSA-44, -65 and -87, or the Dilithium levels that became them.
Levels = tuple[int | None, int | None, int | None]

_ABSENT: Levels = (None, None, None)


@dataclass(frozen=True)
class Fpga:
    """Area and clock on Artix-7, by Vivado."""

    lut: int
    ff: int
    dsp: int
    bram: float
    mhz: int


@dataclass(frozen=True)
class Design:
    name: str
    keygen: Levels
    sign: Levels
    verify: Levels
    fpga: Fpga | None = None
    second_hand: bool = False

    @property
    def label(self) -> str:
        return self.name + (" †" if self.second_hand else "")


@dataclass(frozen=True)
class FalconDesign:
    """A verifier with one degree to a build, on Artix-7 by Vivado. Pairs are for 512 and 1024."""

    name: str
    verify: tuple[int, int]
    lut: tuple[int, int]
    dsp: int
    bram: float
    mhz: int


@dataclass(frozen=True)
class MaskedSigner:
    name: str
    masks: str
    sign: Levels


# Its cycles are presets.SONI_CYCLES, as they set the limits of `full`.
SONI = "Soni et al., 2019"
SONI_NOTE = (
    f"{SONI}: high-level synthesis, the best variant in each cell, with 85,000 to 334,000 LUT for "
    "one operation. Which inputs gave its cycles is not known."
)

FALCON_DESIGNS = (
    FalconDesign("Beckwith et al., Falcon VER-HS", (2_448, 4_720), (12_100, 11_400), 4, 2, 160),
    FalconDesign("Beckwith et al., Falcon VER-LW", (8_704, 18_720), (6_300, 6_300), 1, 2, 160),
)

_ADAMS_BRIDGE = Design(
    "Adams Bridge (partly masked)",
    (None, None, 15_154),
    (None, None, 134_473),
    (None, None, 18_252),
)

MASKED_SIGNERS = (
    MaskedSigner("Adams Bridge", "Part of the arithmetic, in hardware", _ADAMS_BRIDGE.sign),
    MaskedSigner(
        "RISQrypt, ePrint 2026/312 †",
        "Signing, in firmware with accelerators",
        (None, 1_230_000, None),
    ),
    MaskedSigner(
        "OpenTitan OTBN (one attempt)",
        "Signing, in software with a masking unit",
        (None, None, 800_000),
    ),
    MaskedSigner(
        "Pavona ACC", "Key generation and signing, in software", (1_900_000, None, 3_600_000)
    ),
)

DESIGNS = (
    Design(
        "Beckwith et al., Dilithium-HS",
        (2_257, 4_181, 5_606),
        (18_200, 30_800, 36_300),
        (2_664, 4_699, 6_142),
        Fpga(48_600, 30_000, 32, 22.5, 185),
    ),
    Design(
        "Beckwith et al., VER-HS",
        _ABSENT,
        _ABSENT,
        (2_664, 4_699, 6_142),
        Fpga(42_000, 28_200, 32, 12, 185),
    ),
    Design(
        "Beckwith et al., VER-LW",
        _ABSENT,
        _ABSENT,
        (22_600, 33_500, 47_900),
        Fpga(8_100, 6_100, 2, 6, 185),
    ),
    Design(
        "Beckwith et al., 2021",
        (4_900, 8_300, 14_000),
        (29_800, 49_300, 55_000),
        (6_600, 9_700, 14_600),
        Fpga(53_200, 28_300, 16, 29, 116),
    ),
    Design(
        "C. Zhao et al., TCHES 2022",
        (4_200, 5_900, 8_800),
        (28_100, 44_700, 49_000),
        (4_400, 6_200, 9_000),
        Fpga(30_000, 10_400, 10, 11, 97),
        second_hand=True,
    ),
    Design(
        "H. Zhao et al., HOST 2024",
        (3_900, 6_500, 10_900),
        (12_800, 21_400, 27_600),
        (4_200, 6_900, 11_500),
        Fpga(30_300, 13_600, 16, 28, 119),
        second_hand=True,
    ),
    Design(
        "PALS, 2025",
        (2_600, 4_100, 6_500),
        (16_200, 27_000, 32_100),
        (3_400, 5_000, 7_800),
        Fpga(33_800, 14_000, 40, 16, 103),
        second_hand=True,
    ),
    Design(
        "LightHD, IEEE TC 2026",
        (4_200, 6_400, 10_600),
        (41_400, 68_600, 82_900),
        (5_500, 8_200, 12_400),
        Fpga(20_600, 13_900, 8, 12, 213),
        second_hand=True,
    ),
    Design(
        "Gupta et al., 2023 (one attempt)",
        (None, None, 63_200),
        (None, None, 113_900),
        (None, None, 67_900),
        Fpga(13_975, 6_845, 4, 35, 163),
    ),
    _ADAMS_BRIDGE,
    Design(
        "Cortex-M4 software (pqm4)",
        (1_430_000, 2_520_000, 4_280_000),
        (3_940_000, 6_190_000, 7_950_000),
        (1_420_000, 2_420_000, 4_190_000),
    ),
)
