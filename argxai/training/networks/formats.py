"""Read BIF, XMLBIF, NET and XDSL files through pgmpy.

pgmpy's readers silently skip unsupported nodes and fail on free text. Each file is therefore first checked for
unsupported nodes, and reduced to the elements that define the network.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn
from xml.etree import ElementTree

import numpy as np
from pgmpy.readwrite import BIFReader, NETReader, XDSLReader, XMLBIFReader

from argxai.families.bayes.network import NetworkVariable
from argxai.io.documents import read_bytes
from argxai.schema.errors import LimitError, PackError

MAX_NETWORK_FILE_BYTES = 50 * 2**20
_QUOTED_STRING_PATTERN = r'"((?:[^"\\]|\\.)*)"'
_SUPPORTED_FORMATS_HINT = "argxai reads BIF, XMLBIF, Hugin NET and GeNIe XDSL."


@dataclass(frozen=True)
class NetworkFile:
    """The variables and display names parsed from a network file."""

    variables: tuple[NetworkVariable, ...]
    captions: dict[str, str] = field(default_factory=dict)  # display name by variable name


def read_network_file(path: Path, encoding: str = "utf-8-sig") -> NetworkFile:
    """Return the parsed network file. The format is detected from the content, as `.bif` and `.xml` are ambiguous.

    Args:
        path: A BIF, XMLBIF, Hugin NET or GeNIe XDSL file.
        encoding: The text encoding of a BIF or NET file.

    Raises:
        LimitError: If the file exceeds `MAX_NETWORK_FILE_BYTES`.
        PackError: If the file is unreadable, malformed or empty, or has an unsupported node.
    """
    if path.is_file() and path.stat().st_size > MAX_NETWORK_FILE_BYTES:
        raise LimitError(f"{path.name} is larger than {MAX_NETWORK_FILE_BYTES >> 20} MB, the limit for a network.")
    content = read_bytes(path, PackError)
    try:
        if path.suffix.lower() == ".xdsl" or re.match(rb"(\xef\xbb\xbf)?\s*<", content):
            root = ElementTree.fromstring(content.lstrip())
            network_file = _parse_xdsl(root) if root.tag == "smile" else _parse_xmlbif(root)
        else:
            text = content.decode(encoding)
            network_file = _parse_net(text) if re.search(r"\bpotential\s*\(", text) else _parse_bif(text)
    except UnicodeError:
        hint = "Save the file as UTF-8, or pass its encoding, such as --encoding cp1252."
        raise PackError(f"{path.name} is not {encoding.removesuffix('-sig').upper()} text.", cure=hint) from None
    except PackError as error:
        raise PackError(f"{path.name}: {error.message}", field=error.field, cure=error.cure) from None
    except (ElementTree.ParseError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise PackError(f"Cannot parse {path.name} as a network file: {error}.", cure=_SUPPORTED_FORMATS_HINT) from None
    if not network_file.variables:
        raise PackError(f"{path.name} defines no network variables.", cure=_SUPPORTED_FORMATS_HINT)
    return network_file


class _QuotedStringMasker:
    """Replaces quoted strings with placeholder tokens, so that their spaces, commas and keywords are not parsed."""

    def __init__(self) -> None:
        self._tokens: dict[str, str] = {}
        self._texts: dict[str, str] = {}

    def mask_strings(self, text: str, comment_pattern: str) -> str:
        return re.sub(
            f"{_QUOTED_STRING_PATTERN}|{comment_pattern}",
            lambda match: " " if match[1] is None else self.get_token(match[1]),
            text,
        )

    def get_token(self, text: str) -> str:
        if re.fullmatch(r"\w+", text, re.ASCII) and text not in {"property", "table", "default", "node", "data"}:
            return f" {text} "  # the same name may occur unquoted elsewhere
        token = self._tokens.setdefault(text, f"Q__{len(self._tokens)}__Q")
        self._texts[token] = text.replace('\\"', '"')
        return f" {token} "

    def mask_names(self, text: str, pattern: str) -> str:
        """Replace BIF names with tokens, which `show` maps back.

        Args:
            text: The head or the body of a BIF block.
            pattern: A regular expression that selects each name in which it is found.

        Returns:
            `text` with a token in place of each selected name.
        """

        def mask_name(match: re.Match[str]) -> str:
            if not re.search(pattern, name := match[0]):
                return name
            token = self._tokens.setdefault(name, f"Q__{len(self._tokens)}__Q")
            self._texts.setdefault(token, name)
            return token

        return re.sub(r"[^\s,;(){}|]+", mask_name, text)

    def unmask_token(self, token: str) -> str:
        return self._texts.get(token, token)


def _parse_bif(text: str) -> NetworkFile:
    masker = _QuotedStringMasker()
    text = masker.mask_strings(text, r"/\*[\s\S]*?\*/|//[^\r\n]*")
    text = re.sub(r"(?<=[{;])\s*property\s[^;]*;", " ", text)
    blocks = []
    for kind, header, body in re.findall(
        r"\b(network|variable|probability)\b([^{}]*)\{((?:[^{}]+|\{[^{}]*\})*+)\}", text
    ):
        header = " ".join(header.split())
        name = masker.unmask_token((re.findall(r"[^\s(|)]+", header) or [""])[0])
        if kind == "variable" and not re.search(r"\btype\s+discrete\b", body):
            _reject_node(name, "continuous")
        if kind == "probability" and re.search(r"(^|;)\s*default\s", body):
            raise PackError(f"The table of '{name}' has a 'default' row.", field=name, cure="Write out every row.")
        if kind == "probability":  # commas are optional in BIF, but not to pgmpy
            child, *parents = re.findall(r"[^\s(|,)]+", header)
            header = f"( {child} | {', '.join(parents)} )" if parents else f"( {child} )"
            if len(parents) > 1:
                body = re.sub(r"\(([^(),]*)\)", lambda row: f"({', '.join(row[1].split())})", body)
        if kind != "network":
            # pgmpy 1.0, which Python 3.15 gets, finds keywords inside names and rejects punctuation in variable names.
            header = masker.mask_names(header, r"variable|probability|[^A-Za-z0-9_]")
            body = masker.mask_names(body, r"variable|probability")
            blocks.append(f"{kind} {header} {{\n{' '.join(body.split())}\n}}\n")
    if not blocks:
        return NetworkFile(())
    reader = BIFReader(string="".join(["network unnamed {\n}\n", *blocks]))  # pgmpy 1.0 requires a network block
    if sum(block.startswith("probability") for block in blocks) > len(reader.variable_cpds):
        raise PackError(
            f"Each variable must have 1 probability block, but one of the {len(reader.variable_cpds)} has several."
        )
    reader_fields = reader.variable_names, reader.variable_states, reader.variable_parents, reader.variable_cpds
    return NetworkFile(_build_variables(*reader_fields, masker))


def _parse_net(text: str) -> NetworkFile:
    masker = _QuotedStringMasker()
    text = masker.mask_strings(text, r"%[^\r\n]*")
    if class_match := re.search(r"^\s*(class|instance)\s+(\w+)", text, re.MULTILINE):
        _reject_node(class_match[2], f"object-oriented ({class_match[1]})")
    states, captions, potentials = {}, {}, []
    for header, body in re.findall(r"([^{}]*)\{([^{}]*)\}", text):
        *keywords, name = re.findall(r"[^\s(|)]+", header) or [""]
        attributes = dict(re.findall(r"(\w+)\s*=\s*([^;]*);", body))
        if keywords[:1] == ["potential"]:
            potentials.append((header.strip(), [*keywords, name][1], attributes.get("data")))
        elif keywords in (["node"], ["discrete", "node"]):
            states[name] = re.findall(r"[^\s(),]+", attributes.get("states", ""))
            captions[name] = masker.unmask_token(attributes.get("label", "").strip())
        elif keywords:
            _reject_node(name, " ".join(keyword for keyword in keywords if keyword != "node"))
    for _, name, data in potentials:
        if data is None:
            raise PackError(
                f"'{name}' has no numbers in its table.", field=name, cure="Generate the node's table in Hugin."
            )

    class PreparsedNetReader(NETReader):  # type: ignore[misc]
        def get_states(self) -> dict[str, list[str]]:  # pgmpy's method rescans the file for each node
            return states

    reader = PreparsedNetReader(string="".join(f"{header} {{ data = {data}; }}\n" for header, _, data in potentials))
    variables = _build_variables(list(states), states, reader.variable_parents, reader.variable_cpds, masker)
    return NetworkFile(variables, {name: caption for name, caption in captions.items() if caption})


def _parse_xmlbif(root: ElementTree.Element) -> NetworkFile:
    legacy_tags = {"PROBABILITY": "DEFINITION", "VALUE": "OUTCOME"}
    for element in root.iter():
        element.tag = legacy_tags.get(element.tag.upper(), element.tag.upper())
        element.text = (element.text or "").strip()
    network = root.find("NETWORK")
    if network is None:
        return NetworkFile(())
    ElementTree.SubElement(network, "NAME")
    for variable in network.findall("VARIABLE"):
        kind = variable.get("TYPE", variable.get("type", "nature")).lower()
        if kind not in ("nature", "chance", "discrete"):
            _reject_node(variable.findtext("NAME", ""), kind)
    reader = XMLBIFReader(string=ElementTree.tostring(root, encoding="unicode"))
    return NetworkFile(
        _build_variables(reader.variables, reader.variable_states, reader.variable_parents, reader.variable_CPD)
    )


def _parse_xdsl(root: ElementTree.Element) -> NetworkFile:
    for node in root.findall("nodes/*"):
        name = node.get("id", "")
        if node.get("dynamic"):
            _reject_node(name, "temporal")
        if node.tag == "deterministic":
            states = [state.get("id") for state in node.findall("state")]
            results = node.findtext("resultingstates", "").split()
            table = " ".join(str(int(state == result)) for result in results for state in states)
            ElementTree.SubElement(node, "probabilities").text = table
            node.tag = "cpt"
        elif node.tag != "cpt":
            _reject_node(name, {"noisymax": "noisy-max", "noisyadder": "noisy-adder"}.get(node.tag, node.tag))
        for child in list(node):
            child.text = " ".join((child.text or "").split())
            if child.tag == "parents" and not child.text:
                node.remove(child)
    root.set("id", "network")
    reader = XDSLReader(string=ElementTree.tostring(root, encoding="unicode"))
    captions = {node.get("id", ""): node.findtext("name", "").strip() for node in root.findall("extensions//node")}
    variables = _build_variables(reader.variables, reader.variable_states, reader.variable_parents, reader.variable_CPD)
    return NetworkFile(variables, {name: caption for name, caption in captions.items() if caption})


def _reject_node(node_name: str, node_type: str) -> NoReturn:
    raise PackError(
        f"Node '{node_name}' has the unsupported type '{node_type}'.",
        field=node_name,
        cure="Convert the node to a discrete chance node with a full table, or remove the node.",
    )


def _build_variables(
    names: Sequence[str],
    states: Mapping[str, Sequence[str]],
    parents: Mapping[str, Sequence[str]],
    tables: Mapping[str, Any],
    masker: _QuotedStringMasker | None = None,
) -> tuple[NetworkVariable, ...]:
    """Return variables from pgmpy's tables of shape (state_count, parent_combination_count), last parent fastest.

    Raises:
        PackError: If a table is missing, has the wrong size or references an undeclared variable.
    """
    unmask = (masker or _QuotedStringMasker()).unmask_token
    if undeclared_names := [name for table in tables for name in (table, *parents[table]) if name not in states]:
        raise PackError(f"A probability table references the undeclared variable '{unmask(undeclared_names[0])}'.")
    variables = []
    for name in names:
        if name not in tables:
            raise PackError(f"'{unmask(name)}' has no table.", field=unmask(name))
        shape = [len(states[variable_name]) for variable_name in (*parents[name], name)]
        try:
            table = np.array(tables[name], dtype=np.float64).T.reshape(shape)
        except ValueError:
            raise PackError(f"The table of '{unmask(name)}' must be numeric with shape {tuple(shape)}.") from None
        variables.append(
            NetworkVariable(unmask(name), tuple(map(unmask, states[name])), tuple(map(unmask, parents[name])), table)
        )
    return tuple(variables)
