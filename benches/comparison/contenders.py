"""How hotframe and each peer are built and started."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .suites import Row

BENCHES = Path(__file__).resolve().parent.parent
SOURCES = BENCHES / "peers"
BUILD = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "hotframe", "peers")
ENVIRONMENT = os.environ | {
    "CGO_ENABLED": "0",
    "GOTOOLCHAIN": "local",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
}

Command = list[str | Path]


@dataclass(frozen=True)
class Peer:
    title: str
    version: Command
    run: Command
    # For a peer with a script for each program: its path under peers/, with {} for the program.
    script: str | None = None
    # Runs in the peer's folder.
    build: Command | None = None


PEERS = {
    "node": Peer("Node", ["node", "--version"], ["node"], script="js/{}.mjs"),
    "bun": Peer("Bun", ["bun", "--version"], ["bun"], script="js/{}.mjs"),
    "luajit": Peer("LuaJIT", ["luajit", "-v"], ["luajit"], script="lua/{}.lua"),
    # Isolated, so that the environment cannot unbuffer its output, and without `site`, to start sooner.
    "python": Peer("CPython", [sys.executable, "--version"], [sys.executable, "-IS"], script="python/{}.py"),
    "go": Peer(
        "Go",
        ["go", "version"],
        [BUILD / "go"],
        build=["go", "build", "-buildvcs=false", "-o", BUILD / "go"],
    ),
    "dotnet": Peer(
        ".NET",
        ["dotnet", "--version"],
        ["dotnet", BUILD / "dotnet/bin/peer/release/peer.dll"],
        build=["dotnet", "build", "-c", "Release", "--disable-build-servers", "--artifacts-path", BUILD / "dotnet"],
    ),
    "tokio": Peer(
        "Tokio",
        ["rustc", "--version"],
        [BUILD / "tokio/release/peer-tokio"],
        build=["cargo", "build", "--release", "--locked", "--target-dir", BUILD / "tokio"],
    ),
}
TIERS = {"jit-off": ["--jit", "off"], "jit-after-0": ["--jit-after", "0"]}


def title(name: str) -> str:
    if name in TIERS:
        return f"`{' '.join(TIERS[name])}`"
    return PEERS[name].title if name in PEERS else name


def output_of(command: Command, folder: Path | None = None) -> str:
    """Runs a command to its end, and stops the comparison if it fails."""
    if not shutil.which(command[0]):
        sys.exit(f"{command[0]} is not on PATH: see --help")
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def version_of(command: Command) -> str:
    return str(re.findall(r"\d+(?:\.\d+)+", output_of(command))[0])


def tokio_version() -> str:
    packages = tomllib.loads((SOURCES / "tokio/Cargo.lock").read_text())["package"]
    return next(str(package["version"]) for package in packages if package["name"] == "tokio")


@dataclass(frozen=True)
class Contenders:
    hotframe: Path

    def prepare(self, names: set[str]) -> list[str]:
        """Builds the peers that need it, and gives everyone's version."""
        versions = [f"hotframe {version_of([self.hotframe, '--version'])}"]
        for name, peer in PEERS.items():
            if name not in names:
                continue
            library = f"{tokio_version()} on Rust " if name == "tokio" else ""
            versions.append(f"{peer.title} {library}{version_of(peer.version)}")
            if peer.build:
                output_of(peer.build, SOURCES / name)
        return versions

    def command(self, name: str, row: Row, program: Path) -> Command:
        """What starts a row, before its size."""
        workload = [row.name] if row.is_named else []
        if name not in PEERS:
            return [self.hotframe, "run", *TIERS.get(name, []), program, *workload]
        peer = PEERS[name]
        if peer.script:
            return [*peer.run, SOURCES / peer.script.format(program.stem), *workload]
        return [*peer.run, row.name]
