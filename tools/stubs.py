"""Runs protoc to write the Python stubs and to read the protos' comments."""

import shutil
from importlib.resources import files
from pathlib import Path

from google.api import annotations_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

ROOT = Path(__file__).parents[1]
IMPORTS = ROOT / ".cache" / "protos"
PROTOS = sorted(f"soma/v1/{path.name}" for path in (ROOT / "proto/soma/v1").glob("*.proto"))


def copy_imports() -> None:
    """Puts the google/api annotations where protoc and buf look for them."""
    target = IMPORTS / "google" / "api"
    target.mkdir(parents=True, exist_ok=True)
    for name in ("annotations.proto", "http.proto"):
        shutil.copy(Path(annotations_pb2.__file__).with_name(name), target)


def run_protoc(*arguments: str) -> None:
    includes = [ROOT / "proto", IMPORTS, files("grpc_tools") / "_proto"]
    if protoc.main(["protoc", *(f"-I{path}" for path in includes), *arguments]):
        raise SystemExit("protoc failed")


def write_python(out: Path) -> None:
    package = out / "soma" / "v1"
    shutil.rmtree(package, ignore_errors=True)
    package.mkdir(parents=True)
    run_protoc(f"--python_out={out}", f"--pyi_out={out}", *PROTOS)
    services = [name for name in PROTOS if "\nservice " in (ROOT / "proto" / name).read_text()]
    run_protoc(f"--grpc_python_out={out}", *services)
    (package / "__init__.py").write_text('"""Generated from proto/soma/v1. Do not edit."""\n')


def comments() -> dict[str, str]:
    """Returns the comment on each message, field and RPC, by its full name."""
    described = ROOT / ".cache" / "descriptors.binpb"
    run_protoc(f"--descriptor_set_out={described}", "--include_source_info", *PROTOS)
    found = {}
    for file in FileDescriptorSet.FromString(described.read_bytes()).file:
        for location in file.source_code_info.location:
            # A location's path alternates a field number of descriptor.proto with an index.
            match list(location.path):
                case [4, message]:
                    name = file.message_type[message].name
                case [4, message, 2, field]:
                    holder = file.message_type[message]
                    name = f"{holder.name}.{holder.field[field].name}"
                case [6, service, 2, method]:
                    name = (
                        f"{file.service[service].name}.{file.service[service].method[method].name}"
                    )
                case _:
                    continue
            found[f"{file.package}.{name}"] = " ".join(location.leading_comments.split())
    return found
