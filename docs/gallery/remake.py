"""Remake every picture in this folder: `python docs/gallery/remake.py`."""

import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image

COMMANDS = {
    "golf": "build golf --criterion gini --dpi 160",
    "golf-plain": "build golf --plain --dpi 120",
    "golf-scores": "build golf --scores --highlight outlook=Rainy,humidity=High --dpi 120",
    "iris": "build iris --dpi 130",
    "house-votes": "build house-votes --preset c45 --dpi 130",
    "car3": "build car3 --criterion gini --dpi 130",
    "car": "build car --dpi 130",
    "adult": "build adult --dpi 130",
    "adult-cart": "build adult --preset cart --dpi 130",
    "letter": "build letter --dpi 130",
    "golf-counts": "build golf --max-depth 1 --show-counts --show-probabilities "
    "--colours Yes=seagreen,No=#c00 --dpi 120",
    "auto-mpg": "build auto-mpg --max-leaves 7 --dpi 130",
    "bars": "describe weather",
    "curves": "curve adult-split --prune greedy",
    "confusion": "evaluate car --cv 10",
    "partition": "partition iris --max-depth 3",
}

for name, command in COMMANDS.items():
    picture = Path(__file__).with_name(f"{name}.png")
    print(picture.name)
    words = [sys.executable, "-m", "mltrees", *shlex.split(command), "-o", str(picture)]
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    # A palette takes less space, and these pictures have few colours.
    image = Image.open(picture).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(picture, optimize=True)
