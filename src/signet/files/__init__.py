"""A command's files: inputs that stream, and outputs that appear whole or not at all."""

from signet.files.inputs import open_input, read_limited, size
from signet.files.labels import STANDARD_STREAM, input_label, output_label, printable, quote
from signet.files.outputs import Outputs
from signet.files.staging import HeldStream, StagedFile

__all__ = [
    "STANDARD_STREAM",
    "HeldStream",
    "Outputs",
    "StagedFile",
    "input_label",
    "open_input",
    "output_label",
    "printable",
    "quote",
    "read_limited",
    "size",
]
