"""Prints docs/api-reference.md, from the comments in protos/landlord/v1."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    ServiceDescriptorProto,
)

PROTOS = Path(__file__).parents[1] / "protos"
PACKAGE = ".landlord.v1."
INTRODUCTION = """# API reference

This page lists every service, message and enum of the package `landlord.v1`.
[Building a front end](front-ends.md) shows how to use them, and [the rules](rules.md) explain the
game's terms. These words appear throughout:

| Word | Meaning |
|---|---|
| replica | One server process. Any replica can serve any call. |
| operator | Whoever runs the server and holds its admin key, such as a game studio. |
| house bot | One of the server's own computer players. |
| view | What one seat, or a spectator, can see of a table or a game. |
| aids | Hints, the card counter and emotes. |
| variant | One of the options `wild_cards`, `no_shuffle`, `show_hands` and `super_double`. |
| void | Ended without a result. |
| purse | The most that a seat can win or lose in a game of an operator's match. |
| nonce | Random bytes that a player adds to a shuffle. |
| by seat | In a list of three, for seats 0, 1 and 2. |

The page is generated from the comments in `protos/landlord/v1`. To update it, run
`python scripts/api_reference.py > docs/api-reference.md`.
"""

SourcePath = tuple[int, ...]
"""An element's position in its file, as protoc gives it: descriptor field numbers and indexes."""


class FileSection:
    """Renders one proto file as Markdown."""

    def __init__(self, file: FileDescriptorProto) -> None:
        self._file = file
        self._comments = {
            tuple(location.path): location.leading_comments
            for location in file.source_code_info.location
        }

    def lines(self) -> Iterator[str]:
        yield f"## {Path(self._file.name).name}\n"
        for index, service in enumerate(self._file.service):
            yield from self._service(service, (6, index))
        for index, message in enumerate(self._file.message_type):
            yield from self._message(message, (4, index))
        for index, enum in enumerate(self._file.enum_type):
            yield from self._enum(enum, (5, index))

    def _service(self, service: ServiceDescriptorProto, path: SourcePath) -> Iterator[str]:
        yield self._heading(service.name, path)
        yield "| Method | Request | Response | Description |\n|---|---|---|---|"
        for index, method in enumerate(service.method):
            request = "stream " * method.client_streaming + _link(method.input_type)
            response = "stream " * method.server_streaming + _link(method.output_type)
            yield self._row((*path, 2, index), f"`{method.name}`", request, response)
        yield ""

    def _message(
        self, message: DescriptorProto, path: SourcePath, outer: str = ""
    ) -> Iterator[str]:
        yield self._heading(outer + message.name, path)
        if message.field:
            yield "| Field | Type | Description |\n|---|---|---|"
            for index, field in enumerate(message.field):
                kind = _type(field)
                if field.HasField("oneof_index") and not field.proto3_optional:
                    group = message.oneof_decl[field.oneof_index].name
                    kind += f", one of `{group}`"
                yield self._row((*path, 2, index), f"`{field.name}`", kind)
            yield ""
        for index, inner in enumerate(message.nested_type):
            yield from self._message(inner, (*path, 3, index), f"{outer}{message.name}.")
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(enum, (*path, 4, index), f"{outer}{message.name}.")

    def _enum(self, enum: EnumDescriptorProto, path: SourcePath, outer: str = "") -> Iterator[str]:
        yield self._heading(outer + enum.name, path)
        yield "| Value | Number | Description |\n|---|--:|---|"
        for index, value in enumerate(enum.value):
            yield self._row((*path, 2, index), f"`{value.name}`", str(value.number))
        yield ""

    def _heading(self, name: str, path: SourcePath) -> str:
        text = "\n".join(line.strip() for line in self._comments[path].splitlines())
        return f"### {name}\n\n{text}\n"

    def _row(self, path: SourcePath, *cells: str) -> str:
        comment = " ".join(self._comments[path].split()).replace("|", r"\|")
        return f"| {' | '.join([*cells, comment])} |"


def _type(field: FieldDescriptorProto) -> str:
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    label = (
        "repeated " * (field.label == field.LABEL_REPEATED) + "optional " * field.proto3_optional
    )
    return label + (_link(field.type_name) if field.type_name else scalar)


def _link(full_name: str) -> str:
    if not full_name.startswith(PACKAGE):
        return full_name.rpartition(".")[2]
    name = full_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.replace('.', '').lower()})"


def main() -> None:
    sources = sorted(str(path) for path in (PROTOS / "landlord/v1").glob("*.proto"))
    with tempfile.TemporaryDirectory() as scratch:
        descriptors = Path(scratch, "descriptors")
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", "--include_source_info"]
        subprocess.run([*protoc, f"-o{descriptors}", *sources], check=True)
        files = FileDescriptorSet.FromString(descriptors.read_bytes()).file
    contents = [f"- [{s.name}](#{s.name.lower()})" for file in files for s in file.service]
    sections = [line for file in files for line in FileSection(file).lines()]
    print("\n".join([INTRODUCTION, *contents, "", *sections]).rstrip())


if __name__ == "__main__":
    main()
