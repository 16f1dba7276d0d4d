"""The builds and tests that coverage is merged over. None of the tests needs the public vectors."""

from verification.coverage.measure import Run
from verification.suite import EVERY_SCHEME

_EACH_OPERATION = "test_odd_builds.py::test_every_operation_with_and_without_stalls"
_EACH_COMMAND = "test_odd_builds.py::test_commands_that_it_lacks"
_EACH_FORMAT = "test_falcon_ports.py::test_format_that_is_named_is_the_only_one_accepted"
_EACH_SCHEME = (_EACH_OPERATION, _EACH_COMMAND, _EACH_FORMAT)
_FEWER_LEVELS = "not ML-DSA-87 and not Dilithium"

RUNS = {
    "every-scheme": Run(
        EVERY_SCHEME,
        (
            *_EACH_SCHEME,
            "test_odd_builds.py::test_verification_with_external_mu",
            "test_protocol.py::test_mu_of_another_length",
            "test_protocol.py::test_device_reports_a_secret_out_of_range",
            "test_protocol.py::test_byte_count_counts_only_on_the_last_beat",
            "test_lengths.py::test_context_with_an_empty_message",
            "test_verification.py::test_malformed_hint",
            "test_wipe.py::test_interrupt_while_the_streams_stall",
            "test_loaded_ports.py::test_no_key_after_power_up",
            "test_falcon_ports.py::test_code_that_is_as_long_as_can_be_or_never_ends",
            "test_kernels.py::test_every_ordered_pair_with_and_without_stalls",
            "test_kernels.py::test_packet_of_another_length",
            "test_kernels.py::test_shake_refuses_a_length",
            "test_qtesla.py::test_round_trip",
        ),
        "not Dilithium3 and not Dilithium5 and not qTESLA-III and not qTESLA-V",
    ),
    "one-attempt": Run(
        "verify-tiny+Sign=1+MaxAttempts=1",
        (_EACH_OPERATION, "test_odd_builds.py::test_second_attempt_is_made_only_if_allowed"),
        _FEWER_LEVELS,
    ),
    "verify-tiny": Run("verify-tiny", (_EACH_OPERATION,), _FEWER_LEVELS),
    "falcon-tiny": Run("falcon-tiny", (_EACH_FORMAT, "test_falcon_ports.py::test_stalls")),
    "nano": Run("nano", (_EACH_OPERATION,), _FEWER_LEVELS),
    "masked": Run("masked", ("test_engine.py", "test_masked_driver.py"), "not other_builds"),
    "one-multiplier": Run("one-multiplier", _EACH_SCHEME, _FEWER_LEVELS),
    "8-lanes": Run("fast+Falcon=1+Kernels=1+KeyCache=1+QTesla=1", _EACH_SCHEME, _FEWER_LEVELS),
    "brief-wipe": Run(
        "fast", ("test_wipe.py::test_wipe_follows_every_command_that_holds_a_secret",)
    ),
    "ntt": Run("compact", ("test_ntt.py",), "4x31 or 12-bits or illegal or spares or run_time"),
    "wrappers": Run("compact", ("test_bus.py",)),
    "soc": Run(
        "compact",
        (
            "test_soc.py::test_faulty_byte_costs_one_retry",
            "test_soc.py::test_glitch_on_the_line_is_no_byte",
            "test_soc_examples.py::test_figures_hold_on_a_message_of_four_attempts",
        ),
    ),
}
