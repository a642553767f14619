#!/usr/bin/env python3
"""Holds every benchmark and sample scene to the state hash that pinned.tsv has for it.

Only a change that is meant to alter results may write that file again, with --write.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import make_joint_scenes
from make_scenes import QUALITY_SCENES, SPEED_SCENES
from particles import dust_scene

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PINS = HERE / "pinned.tsv"


def scene_files(folder: Path, small_only: bool) -> dict[str, Path]:
    jointed = make_joint_scenes.SPEED_SCENES + make_joint_scenes.QUALITY_SCENES
    scenes = {build.__name__: build() for build in SPEED_SCENES + QUALITY_SCENES + jointed}
    texts = {
        name: scene.to_yaml()
        for name, scene in scenes.items()
        if not small_only or len(scene.bodies) < 1000
    }
    texts |= {f"dust{n}": dust_scene(n) for n in ((1000,) if small_only else (1000, 100_000))}
    files = {name: folder / f"{name}.scene.yaml" for name in texts}
    for name, text in texts.items():
        files[name].write_text(text, encoding="utf-8")
    for path in sorted(ROOT.glob("samples/*/*.scene.yaml")):
        if path.parent.name != "broken":
            files[path.relative_to(ROOT).as_posix()] = path
    return files


def state_hash(tool: list[str], scene: Path) -> str:
    words = ["simulate", str(scene), "--events", "none", "--format", "json", "--threads", "1"]
    return str(json.loads(subprocess.check_output(tool + words))["state_hash"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", nargs="+", help="the built command, after any emulator")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--write", action="store_true")
    which.add_argument("--small", action="store_true", help="only those of under 1,000 bodies")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = scene_files(Path(folder), arguments.small)
        hashes = {name: state_hash(arguments.tool, path) for name, path in files.items()}
    if arguments.write:
        PINS.write_text("".join(f"{name}\t{value}\n" for name, value in hashes.items()))
    pinned = dict(line.split("\t") for line in PINS.read_text().splitlines())
    changed = [name for name, value in hashes.items() if pinned.get(name) != value]
    for name in changed:
        print(f"{name}: the state hash is {hashes[name]}, and {pinned.get(name)} is pinned")
    return int(bool(changed))


if __name__ == "__main__":
    sys.exit(main())
