"""Writes the Go, TypeScript, Java and Rust stubs, with the plugins that tools/plugins pins.

It skips a language whose toolchain is absent, or that `SKIP_STUBS` names.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from google.api import annotations_pb2
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from tools import stubs, typescript
from tools.stubs import PROTOS, ROOT

PLUGINS = ROOT / "tools" / "plugins"
CACHE = ROOT / ".cache" / "languages"
BIN = CACHE / "bin"


def _run(*command: str | Path) -> None:
    if subprocess.run(command, cwd=PLUGINS).returncode:
        raise SystemExit(f"this failed in {PLUGINS}: {' '.join(map(str, command))}")


def _describe(path: Path) -> None:
    """Writes the protos' descriptor set, with each language's package names and no HTTP routes."""
    stubs.copy_imports()
    stubs.run_protoc(
        f"--descriptor_set_out={path}", "--include_imports", "--include_source_info", *PROTOS
    )
    kept = FileDescriptorSet()
    for file in FileDescriptorSet.FromString(path.read_bytes()).file:
        if file.name in PROTOS:
            file.dependency[:] = [name for name in file.dependency if not _is_routing(name)]
            for service in file.service:
                for method in service.method:
                    method.options.ClearExtension(annotations_pb2.http)
            file.options.go_package = "soma-protocol/soma/v1;somav1"
            file.options.java_multiple_files = True
            file.options.java_outer_classname = (
                f"{Path(file.name).stem.title().replace('_', '')}Proto"
            )
        if not _is_routing(file.name):
            kept.file.append(file)
    path.write_bytes(kept.SerializeToString())


def _is_routing(proto: str) -> bool:
    return proto.startswith("google/api/")


def _protoc(descriptors: Path, *arguments: str, program: Path | None = None) -> None:
    protoc = [str(program)] if program else [sys.executable, "-m", "grpc_tools.protoc"]
    _run(*protoc, f"--descriptor_set_in={descriptors}", *arguments, *PROTOS)


def _go(descriptors: Path, out: Path) -> None:
    _run("go", "build", "-o", f"{BIN}/", "tool")
    for plugin in ("go", "go-grpc"):
        _protoc(
            descriptors,
            f"--plugin={BIN}/protoc-gen-{plugin}",
            f"--{plugin}_out=module=soma-protocol/soma:{out}",
        )


def _typescript(descriptors: Path, out: Path) -> None:
    _run("npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
    _protoc(
        descriptors,
        f"--plugin={PLUGINS}/node_modules/.bin/protoc-gen-es",
        f"--es_out=target=ts,import_extension=js:{out}",
    )
    exports = [f'export * from "./{name.removesuffix(".proto")}_pb.js";\n' for name in PROTOS]
    (out / "index.ts").write_text(
        "// @generated from proto/soma/v1. Do not edit.\n" + "".join(exports)
    )
    (out / "models.ts").write_text(typescript.source(), encoding="utf-8")


def _java(descriptors: Path, out: Path) -> None:
    system = "osx" if sys.platform == "darwin" else sys.platform
    machine = "aarch_64" if platform.machine() in ("arm64", "aarch64") else platform.machine()
    where = [f"-Dplatform={system}-{machine}", f"-DoutputDirectory={BIN}"]
    _run("mvn", "--batch-mode", "--quiet", "dependency:copy", *where)
    protoc, plugin = BIN / "protoc", BIN / "protoc-gen-grpc-java"
    for program in (protoc, plugin):
        program.chmod(0o755)
    with tempfile.TemporaryDirectory() as root:
        outputs = [f"--java_out={root}", f"--plugin={plugin}", f"--grpc-java_out={root}"]
        _protoc(descriptors, *outputs, program=protoc)
        shutil.copytree(Path(root, "soma/v1"), out, dirs_exist_ok=True)


def _rust(descriptors: Path, out: Path) -> None:
    build = ["--manifest-path=rust/Cargo.toml", f"--target-dir={CACHE}/cargo"]
    _run("cargo", "run", "--quiet", *build, "--", descriptors, out)


@dataclass(frozen=True)
class Language:
    program: str
    # Everything in this folder is generated. The manifest and the signing code are outside it.
    folder: Path
    write: Callable[[Path, Path], None]


LANGUAGES = {
    "go": Language("go", ROOT / "gen/go/soma", _go),
    "ts": Language("npm", ROOT / "gen/ts/src", _typescript),
    "java": Language("mvn", ROOT / "gen/java/src/main/java/soma/v1", _java),
    "rust": Language("cargo", ROOT / "gen/rust/src/generated", _rust),
}


def _files(folder: Path) -> dict[Path, bytes]:
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def changes(language: Language) -> dict[Path, bytes | None]:
    """Returns the new content of each stale file, or None for a file that should be deleted."""
    with tempfile.TemporaryDirectory() as scratch:
        descriptors, out = Path(scratch, "descriptors.binpb"), Path(scratch, "out")
        out.mkdir()
        _describe(descriptors)
        language.write(descriptors, out)
        fresh = _files(out)
    differing = fresh.items() ^ _files(language.folder).items()
    return {language.folder / path: fresh.get(path) for path, _ in differing}


def generate(language: Language) -> None:
    """Rewrites only the stale files, so that build tools do not recompile the others."""
    for path, content in changes(language).items():
        if content is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


if __name__ == "__main__":
    skipped = os.environ.get("SKIP_STUBS", "").replace(",", " ").split()
    if unknown := set(skipped) - {"all", *LANGUAGES}:
        sys.exit(f"SKIP_STUBS names {min(unknown)}; it takes all, or any of {', '.join(LANGUAGES)}")
    for name, language in LANGUAGES.items():
        if name in skipped or "all" in skipped:
            print(f"gen/{name} is skipped, as SKIP_STUBS asks")
        elif not shutil.which(language.program):
            print(f"gen/{name} is skipped: {language.program} is not on PATH")
        else:
            generate(language)
