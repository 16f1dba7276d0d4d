"""Keys for what is made from RTL, taken from the elaborated design and not from its text.

Two designs must never share a key. So wherever Verilator's tree may not tell the whole story, or
Verilator cannot elaborate the design at all, the key is that of the text.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache as memoized
from functools import partial
from pathlib import Path

from signet.flow import cache, verilator
from signet.flow.toolchain import VERILATOR
from signet.flow.verilator import Files, Node
from signet.spec.errors import SignetError

#: Refuses illegal parameters, before Verilator spends long on them.
Check = Callable[[], None]

_STRING = r'"(?:\\.|[^"\\])*"'
_ATTRIBUTE = rf"\(\*(?!\s*\))(?:{_STRING}|[^\"])*?\*\)"
_TOKEN = rf"{_STRING}|\w+|\S"
_DECLARATION = re.compile(
    r"\bfunction\b.*?\bendfunction\b|\b(?:localparam|parameter)\b[^;]*;"
    r"|\btypedef\b[^;{]*(?:\{.*?\}\s*\w+[^;{}]*)?;",
    re.DOTALL,
)
# With these, Yosys may read other code than Verilator does.
_DIALECT = re.compile(rb"translate_off|`(?:ifn?def|elsif)\s+(?!\s|SYNTHESIS\b|FORMAL\b|SIGNET_)")

# Where a node is, how it was spelled, and what other fields say again.
_INCIDENTAL = {
    *("addr", "loc", "level", "depth", "svDotName", "svImplicit", "classOrPackagep"),
    *("modName", "origName", "verilogName", "cname", "origParamName", "dtypeName", "generic"),
}
_PLAIN_TYPES = {"BASIC", "VOID", "ENUM", "PACKARRAY", "UNPACKARRAY", "STRUCT", "UNION", "MEMBER"}
_NAMED = {"MODULE", "VAR", "FUNC", "TASK"}
_REFERENCES = {"VARREF", "FUNCREF", "TASKREF", "PIN"}
_MESSAGES = {"STOP", "FINISH", "DISPLAY", "ASSERT"}


class _HiddenError(Exception):
    """The tree lacks something that may matter."""


def of_hardware(
    top: str,
    rtl: Files,
    parameters: Mapping[str, int] = {},
    *,
    defines: Sequence[str] = (),
    data: Mapping[str, bytes] = {},
    names: bool = False,
    check: Check = lambda: None,
) -> str:
    """The key of what a synthesis tool sees. `data` has the files that the RTL reads.

    The names of internal signals and of modules count only with `names`.
    """
    options = [*verilator.top_options(top, parameters), "-DSYNTHESIS"]
    options += [f"-D{name}" for name in defines]

    def digest() -> str:
        if any(map(_DIALECT.search, rtl.values())):
            raise _HiddenError
        text = _attributes_on_own_lines(verilator.run([*options, "-E", "-P"], rtl))
        tree = verilator.tree(options, {"design.sv": text.encode()})
        return _digest(tree, text, names=names, simulated=False)

    return cache.fingerprint(_remembered(digest, check, rtl, options, names), sorted(data.items()))


def of_simulator(options: Sequence[str], rtl: Files, check: Check = lambda: None) -> str:
    """The key of a model. Names count, and so do assertions, with the lines that they report."""
    others = {name: text for name, text in rtl.items() if not name.endswith((".sv", ".svh", ".v"))}

    def digest() -> str:
        code = {name: text for name, text in rtl.items() if name not in others}
        text = verilator.run(
            [*(each for each in options if each.startswith("-D")), "-E", "-P"], code
        )
        return _digest(verilator.tree(options, rtl), text, names=True, simulated=True)

    return cache.fingerprint(_remembered(digest, check, rtl, options), others, sorted(options))


def _remembered(digest: Callable[[], str], check: Check, *text: object) -> str:
    """Verilator runs only for a text that is new to the cache."""
    of_text = cache.fingerprint(text, VERILATOR.identity(), Path(__file__).read_bytes())

    def fill(folder: Path) -> None:
        check()
        try:
            key = cache.fingerprint(digest(), verilator.version())
        except (_HiddenError, RecursionError):
            key = of_text
        (folder / "key").write_text(key)

    try:
        return (cache.entry(f"designs/{of_text}", fill) / "key").read_text()
    except SignetError:
        return of_text  # The tool that was wanted will say what is wrong, if anything is.


def _attributes_on_own_lines(text: str) -> str:
    """Verilator drops attributes, but then a node's line tells which ones it had."""

    def isolate(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else "\n" + found[0].replace("\n", " ") + "\n"

    return re.sub(rf'{_STRING}|{_ATTRIBUTE}(?:{_STRING}|[^;"])*;', isolate, text)


def _digest(tree: Node, text: str, *, names: bool, simulated: bool) -> str:
    """Hash all that the top module reaches, with nodes numbered in the order of reaching them."""
    nodes = {node["addr"]: node for node in verilator.walk(tree)}
    modules, lines = tree["modulesp"], [] if simulated else text.split("\n")
    visible_in = memoized(partial(_declarations, text))
    owners = {node["addr"]: each for each in modules for node in verilator.walk(each)}
    tables = {value["addr"]: each for each in nodes.values() for value in each.get("valuep", ())}
    attributes = {addr: found for each in modules for addr, found in _attributes(each, lines)}
    reached: list[Node] = []

    @memoized
    def refer(addr: str) -> object:
        if addr not in nodes:
            raise _HiddenError
        if nodes[addr]["type"].endswith("DTYPE"):
            return cache.fingerprint(_shape(nodes[addr], nodes))
        reached.append(nodes[addr])
        return len(reached)

    def field(name: str, value: object) -> object:
        if isinstance(value, list):
            return [refer(child["addr"]) for child in value if not _counts_only_if_used(child)]
        return refer(str(value)) if name.endswith("p") and str(value).startswith("(") else value

    def describe(node: Node) -> object:
        fields = {name: value for name, value in node.items() if name not in _INCIDENTAL}
        fields["name"] = _name(node, names)
        if node["type"] == "INITARRAY":
            # Only its first indices are listed. Without a default, the rest follow in order.
            # With one, a function filled it in any order, so that function's text must count.
            if node.get("defaultp") and "..." in node["initList"]:
                if not (table := tables.get(node["addr"], {})).get("isParam"):
                    raise _HiddenError
                declarations = visible_in(owners[node["addr"]]["origName"])
                if table.get("isGParam") or table["name"] not in declarations:
                    raise _HiddenError
                fields["formula"] = _formula(table["name"], declarations)
                given = (
                    each for each in verilator.walk(owners[node["addr"]]) if each.get("isGParam")
                )
                fields["given"] = tuple(refer(each["addr"]) for each in given)
            fields["initList"] = re.sub(r"\(\w+\)", lambda at: str(refer(at[0])), node["initList"])
        if node["type"] in _MESSAGES and simulated:
            file, line = re.split("[,:]", node["loc"])[:2]
            fields["loc"] = tree["files"][file], line
        if node["addr"] in attributes:
            fields["attributes"], used = attributes[node["addr"]]
            fields["attribute_values"] = tuple(refer(each["addr"]) for each in used)
        return [(name, field(name, value)) for name, value in fields.items() if value != []]

    top = next(each for each in modules if each["type"] == "MODULE")
    packages = (each for each in modules if each["type"] == "PACKAGE")
    roots = [top, *(item for item in verilator.children(top) if item.get("isGParam"))]
    # A variable in a package may get its first value from a statement there.
    for item in (item for package in packages for item in verilator.children(package)):
        if item["type"] != "VAR" and not _counts_only_if_used(item):
            roots.append(item)
    for root in roots:
        refer(root["addr"])
    return cache.fingerprint([describe(node) for node in reached])  # The list grows meanwhile.


def _declarations(text: str, module: str) -> dict[str, set[str]]:
    """Each function, constant and type that a module sees, under every name it may declare."""
    other_modules = rf"(?ms)^\s*module\s+(?!\s|{re.escape(module)}\b).*?\bendmodule\b"
    found: dict[str, set[str]] = {}
    for declaration in _DECLARATION.finditer(re.sub(other_modules, "", text)):
        tokens = " ".join(re.findall(_TOKEN, declaration[0]))
        if tokens.startswith("function"):
            names = re.findall(r"(\w+) [(;]", tokens.partition(";")[0] + ";")
        else:
            ends = "=,;}" if tokens.startswith("typedef") else "="
            names = re.findall(rf"(\w+) (?:\[[^=;]*?\] )*[{ends}]", tokens)
        for name in names:
            found.setdefault(name, set()).add(tokens)
    return found


def _formula(name: str, declarations: Mapping[str, set[str]]) -> tuple[str, ...]:
    """A constant's declaration, and every declaration that it leads to."""
    texts: set[str] = set()
    pending = {name}
    while pending:
        new = declarations.get(pending.pop(), set()) - texts
        texts |= new
        pending.update(word for text in new for word in text.split())
    return tuple(sorted(texts))


def _counts_only_if_used(node: Node) -> bool:
    declares = node["type"] in ("FUNC", "TASK", "TYPEDEF", "PARAMTYPEDTYPE") or node.get("isParam")
    return bool(declares) and not any(re.search("Public|dpiExport", field) for field in node)


def _name(node: Node, names: bool) -> object:
    """Instances and generate blocks always keep their names, which hierarchical paths use."""
    if node["type"] in _REFERENCES or node.get("unnamed") or node.get("varType") == "BLOCKTEMP":
        return None
    if node["type"] not in _NAMED:
        return node["name"]
    return node.get("origName", node["name"]) if names or node.get("isPrimaryIO") else None


def _shape(dtype: Node, nodes: Mapping[str, Node]) -> object:
    """A type's layout. The members of an enum are already constants wherever they are used."""
    kind = dtype["type"].removesuffix("DTYPE")
    if kind in ("REF", "PARAMTYPE"):
        return _shape(nodes[dtype["dtypep"]], nodes)
    if kind == "CONST":  # The tree leaves out of what, but the initial value has that shape.
        return kind
    if kind not in _PLAIN_TYPES or dtype.get("valuep"):
        raise _HiddenError
    parts = [nodes[dtype["refDTypep"]]] if "refDTypep" in dtype else dtype.get("membersp", [])
    layout = [dtype.get(field) for field in ("keyword", "range", "declRange", "signed")]
    if not dtype.get("packed"):  # Then members are selected by name.
        layout += [member["name"] for member in dtype.get("membersp", [])]
    return kind, layout, [_shape(part, nodes) for part in parts]


def _attributes(module: Node, lines: Sequence[str]) -> list[tuple[str, tuple[str, list[Node]]]]:
    """For each node that has attributes: their statement, and the parameters in their values."""
    nodes, found = verilator.walk(module), []
    for node in nodes if lines else ():
        number = int(re.split("[,:]", node["loc"])[1])
        if 0 < number <= len(lines) and (line := lines[number - 1]).startswith("(*"):
            bare = re.sub(_STRING, "", " ".join(re.findall(_ATTRIBUTE, line)))
            values = " ".join(re.findall(r"=(.*?)\*\)", re.sub(r",\s*\w+\s*=", ",", bare)))
            wanted = set(re.findall(r"(?<![\w'])[A-Za-z_]\w*", values))
            used = [each for each in nodes if each.get("isParam") and each["name"] in wanted]
            if wanted != {each["name"] for each in used}:
                raise _HiddenError
            found.append((node["addr"], (" ".join(re.findall(_TOKEN, line)), used)))
    return found
