"""Rewrites the generated RTL, or lists a part of the ROM."""

from argparse import ArgumentParser

from signet.flow import sources
from signet.microcode.listing import listing
from signet.microcode.machine import Schedule
from signet.schemes.assemble import SECTIONS, assemble
from signet.schemes.rom import generated_files

parser = ArgumentParser(prog="python -m signet.microcode", description=__doc__)
parser.add_argument("--list", choices=SECTIONS, help="print this section, and write nothing")
parser.add_argument(
    "--schedule",
    "--overlap",
    type=int,
    choices=range(len(Schedule)),
    default=1,
    help=", ".join(f"{each.value}: {each.name.lower().replace('_', ' ')}" for each in Schedule),
)
arguments = parser.parse_args()

if arguments.list:
    section = assemble(arguments.schedule, arguments.list)
    print(*listing(section, serial=arguments.schedule == Schedule.SERIAL), sep="\n")
else:
    for name, text in generated_files().items():
        (sources.RTL / name).write_text(text)
