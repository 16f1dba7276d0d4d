"""Every proof, its sizes, and the faults that its claims must notice."""

from collections.abc import Iterator
from dataclasses import replace

from verification.proofs.faults import Fault
from verification.proofs.prover import Proof

_LANES = (2, 4, 8)


def _sized(proof: Proof, names: str, *sizes: int | tuple[int, ...]) -> Iterator[Proof]:
    """The first size takes the planted faults. Only it may be among the quick proofs."""
    for size in dict.fromkeys(sizes):
        values = size if isinstance(size, tuple) else (size,)
        yield replace(proof, parameters=dict(zip(names.split(), values, strict=True)))
        proof = replace(proof, faults={}, quick=False)


def _faults(module: str, **by_claim: tuple[str, str]) -> dict[str, Fault]:
    return {claim: Fault(module, *change) for claim, change in by_claim.items()}


_FIFO = _faults(
    "fifo",
    order_is_kept=(".waddr_i(tail_q)", ".waddr_i(head_q)"),
    ready_unless_full=("pop || tail_q + 1'b1 != head_q", "1'b1"),
)
_GUARDED = _faults(
    "guarded",
    no_false_alarm=("i < 6", "i < 4"),
    every_flip_is_noticed=("^{data_o, parity_q, 1'(Groups)}", "1'b0"),
)
_SCATTER = _faults("scatter", order_is_kept=("w < int'(count_i)", "w <= int'(count_i)"))
_PACKER = _faults("packer", bit_is_in_place=("WordBits - Grain", "WordBits - 2 * Grain"))
_UNPACKER = _faults("unpacker", bit_is_in_place=("b >= GrainBits", "b > GrainBits"))
_SELECT = _faults("select", picks_its_word=("Offered-1", "Offered-2"))
_DELAY = _faults("delay", is_on_time=("= line_q[Cycles-2]", "= line_q[0]"))
_TABLE = _faults("table", gives_what_was_written=("wipe_i.clear || write_i", "write_i"))
_BANK = _faults("bank", gives_what_was_written=("wipe_i.erase ? '0 : wdata_i", "wdata_i"))

CELLS = (
    *_sized(Proof("fifo", 1, faults=_FIFO), "AddrBits", 2, *range(6)),
    *_sized(Proof("guarded", 1, faults=_GUARDED), "Width", 13, 1, 2, 5, 6, 7, 12, 18, 29),
    *_sized(
        Proof("scatter", 1, faults=_SCATTER),
        "Inputs Ways",
        (3, 4),
        (3, 8),
        *((lanes, ways * lanes) for lanes in _LANES for ways in (1, 2)),
    ),
    *_sized(
        Proof("packer", 1, faults=_PACKER),
        "MaxBits Grain",
        *((6 * lanes, 2 * lanes) for lanes in _LANES),
        *((20 * lanes, lanes) for lanes in _LANES),
        (32, 1),
    ),
    *_sized(
        Proof("unpacker", 1, faults=_UNPACKER),
        "MaxBits Grain",
        (23, 8),
        (25, 1),
        *((bits * lanes, lanes) for lanes in _LANES for bits in (8, 20)),
    ),
    *_sized(Proof("select", 1, faults=_SELECT, pipeline=True), "Words", 21, 17),
    *_sized(Proof("delay", 7, faults=_DELAY), "Cycles", 3, 1, 2, 7),
    Proof("table", 2, faults=_TABLE),
    *_sized(Proof("bank", 3, faults=_BANK), "Depth", 16, 1040),
)

_KEY_PORT = _faults(
    "key_port",
    stored_only_if_whole=("words_q + 1'b1 : '0", "words_q + 1'b1 : words_q"),
    shows_what_was_written=("write_i && !locked_o", "write_i"),
)
_FILTER = _faults("public_filter", marks_the_public_key=("8'(RhoBeats)", "8'(RhoBeats + 1)"))
_IN_WINDOW = _faults("in_window", order_is_kept=(" + RowBits'(tail_q[2])", ""))
_OUT_WINDOW = _faults("out_window", order_is_kept=(" + RowBits'(head_q[2])", ""))
_AP_CTRL = _faults(
    "ap_ctrl",
    seed_serves_its_algorithm=(" && alg_q == key_alg_o", ""),
    nothing_else_comes_out=("!filtering || is_public", "1'b1"),
    holds_until_taken=("!m_axis_tvalid || m_axis_tready", "1'b1"),
    takes_one_packet=("!in_open_q && !out_open_q", "!out_open_q"),
)
_AXI = {
    **_faults("axi", one_response_each=(" && (!s_axil_bvalid || s_axil_bready)", "")),
    **_faults("peripheral", windows_are_used_well=(" && in_room != '0", "")),
    **_faults("result_guard", no_false_alarm=("ok_o <= ok_i", "ok_o <= 1'b0")),
    **_faults("key_port", seed_stays_inside=("alg_o  <= alg_i", "alg_o <= seed_q[3:0]")),
}
# The stand-in's answers do not depend on its input, so this path would lie outside the engine.
_SEED_PATH = {"seed_stays_inside": ("key_data_i", "outputs")}

BUS = (
    Proof("key_port", 1, faults=_KEY_PORT),
    Proof("public_filter", 1, faults=_FILTER),
    Proof("in_window", 2, faults=_IN_WINDOW, quick=False),
    Proof("out_window", 2, faults=_OUT_WINDOW, quick=False),
    *_sized(Proof("ap_ctrl", 2, faults=_AP_CTRL), "KeyPort", 1, 0),
    *_sized(
        Proof("axi", 4, faults=_AXI, freed="$mem_v2", apart=_SEED_PATH),
        "Streams KeyPort",
        (1, 1),
        (0, 0),
    ),
)

_SCOREBOARD = {
    **_faults(
        "queue",
        never_goes_early=("running ? oldest : passed", "passed"),
        nothing_is_lost=("(valid_o && ready_i);", "(offered_q && ready_i);"),
        order_is_kept=("refills && next_valid", "next_valid"),
    ),
    **_faults("sequencer", barrier_waits_for_all=(" && all_empty_i", "")),
}

SCOREBOARD = tuple(
    _sized(
        Proof("scoreboard", 1, faults=_SCOREBOARD),
        "WaitingBits RunningBits",
        (0, 1),
        (0, 3),
        (5, 1),
    )
)

_MONTGOMERY = _faults("montgomery", is_congruent=("(once_q >>> 13)", "(once_q >> 13)"))
_ACCUMULATE = _faults("accumulate", folds=("- 24'(once_q[28:23])", "- 24'(once_q[27:23])"))
_MULTIPLIER = _faults("wide_multiplier", is_exact=("$bits(early)'(c_late_q)", "c_q"))
_BUTTERFLY = _faults("butterfly", adds=("late_inverse ? '0 : passed", "inverse_q ? '0 : passed"))
_ROUND = {
    **_faults(
        "decompose",
        make_hint=(" - blocks_t'(whole_q)", ""),
        checks_norms=(", below_q == top}", ", 1'b0}"),
    ),
    **_faults(
        "round",
        use_hint=("high == '0 ? top : high - 1'b1", "high - 1'b1"),
        power2round=("2 ** (T0Bits - 1) - 1", "2 ** (T0Bits - 1)"),
    ),
}
_QTESLA = _faults("qtesla_round", checks=("r_i <= limits_q.most", "r_i < limits_q.most"))
_FLEX_MULTIPLIER = _faults("flex_multiplier", steps_are_exact=(">>> DigitBits", ">> DigitBits"))
_FLEX_BUTTERFLY = _faults("flex_butterfly", adds=("(side == 1)", "(side == 0)"))
_MODULI = ("MlDsa Falcon", (1, 0), (1, 1), (0, 1))

FIELD = (
    *_sized(Proof("montgomery", 3, faults=_MONTGOMERY, pipeline=True), *_MODULI),
    *_sized(Proof("accumulate", 4, faults=_ACCUMULATE, pipeline=True), *_MODULI),
    *_sized(Proof("multiplier", 4, faults=_MULTIPLIER, pipeline=True), "Dsps", 2, 1),
    *_sized(Proof("butterfly", 10, faults=_BUTTERFLY, pipeline=True, freed="$mul"), *_MODULI),
    *_sized(Proof("round", 4, faults=_ROUND, pipeline=True), "Private", 1, 0),
    Proof("qtesla_round", 3, faults=_QTESLA, pipeline=True),
    Proof("flex_multiplier", 7, {"Width": 12}, _FLEX_MULTIPLIER, pipeline=True),
    Proof("flex_multiplier", 11, {"Width": 25}, pipeline=True, quick=False),  # as qTESLA has it
    Proof("flex_butterfly", 9, {"Width": 12}, _FLEX_BUTTERFLY, pipeline=True, freed="$mul"),
)
