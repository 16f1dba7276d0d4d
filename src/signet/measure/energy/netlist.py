"""Sorts Yosys's netlist of standard cells into gates, flip-flops and memories."""

from collections.abc import Mapping, Sequence
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from signet.flow.synth import flat
from signet.flow.synth.flat import Instance, Net
from signet.flow.synth.liberty import Library
from signet.spec.errors import ToolError


class Gate(NamedTuple):
    table: int
    inputs: Sequence[Net]
    cell: str | None  # whose output it is


class Memory(NamedTuple):
    depth: int
    registered: bool
    contents: str  # a character for each bit, from the lowest
    enables: Sequence[Net]  # to read, and to write
    read_address: Sequence[Net]
    write_address: Sequence[Net]
    data_out: Sequence[Net]
    data_in: Sequence[Net]


class Netlist(NamedTuple):
    ports: Mapping[str, Sequence[Net]]
    gates: Mapping[Net, Gate]  # by the net that each drives, every one after those that it reads
    flip_flops: Mapping[Net, Net]  # the next state of each state
    memories: Sequence[tuple[Memory, int]]  # each with the number of gates that must come before


def read(folder: Path, library: Library) -> Netlist:
    top = flat.read(folder)
    gates: dict[Net, Gate] = {}
    flip_flops: dict[Net, Net] = {}
    memories = []
    for name, instance in top.cells.items():
        if instance.type == flat.MEMORY:
            memories.append(_memory(instance))
            continue
        cell = library.cells[instance.type]
        if not cell.outputs:
            raise ToolError(f"the cell {instance.type} is no plain gate or flip-flop")
        inputs = [instance.connections[pin][0] for pin in cell.inputs]
        if cell.next_state is not None:
            inputs.append(state := f"{name} state")
            flip_flops[state] = f"{name} next"
            gates[flip_flops[state]] = _gate(cell.next_state, inputs, None)
        for pin in cell.outputs.keys() & instance.connections.keys():
            gates[instance.connections[pin][0]] = _gate(cell.outputs[pin], inputs, name)

    ordered: dict[Net, Gate] = {}
    direct = {
        net: memory for memory in memories if not memory.registered for net in memory.data_out
    }
    places = {id(memory): (memory, -1) for memory in memories if memory.registered}
    needs = {net: gate.inputs for net, gate in gates.items()}
    needs |= {net: memory.read_address for net, memory in direct.items()}
    for net in TopologicalSorter(needs).static_order():
        if net in gates:
            ordered[net] = gates[net]
        elif net in direct:
            places.setdefault(id(direct[net]), (direct[net], len(ordered)))
    ports = {name: port.bits for name, port in top.ports.items()}
    return Netlist(ports, ordered, flip_flops, list(places.values()))


def _gate(table: int, inputs: Sequence[Net], cell: str | None) -> Gate:
    """An input that does not matter is cut, or a flip-flop would close a loop."""
    return Gate(table, [net if _matters(table, i) else "0" for i, net in enumerate(inputs)], cell)


@cache
def _matters(table: int, place: int) -> bool:
    return any((table >> row ^ table >> (row ^ 1 << place)) & 1 for row in range(64))


def _memory(instance: Instance) -> Memory:
    parameters, nets = instance.parameters, instance.connections
    read_address, data_out = nets["RD_ADDR"], nets["RD_DATA"]
    return Memory(
        depth=int(parameters["SIZE"], 2),
        registered=parameters["RD_CLK_ENABLE"] == "1",
        contents=parameters["INIT"][::-1],
        enables=[nets["RD_EN"][0], *(nets["WR_EN"][:1] or ["0"])],
        read_address=read_address,
        write_address=nets["WR_ADDR"] or read_address,
        data_out=data_out,
        data_in=nets["WR_DATA"] or data_out,
    )
