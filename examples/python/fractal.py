"""Plots the Mandelbrot set, on a GPU if there is one. It needs runq and matplotlib."""

import argparse
from pathlib import Path

import numpy as np
import runq
from matplotlib.figure import Figure

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("picture", nargs="?", default="fractal.png")
parser.add_argument("--size", type=int, default=1000, help="pixels along each side")
options = parser.parse_args()

kernels = runq.load(Path(__file__).with_name("fractal.rq.c"), fp="strict")
image = runq.empty((options.size, options.size), np.float32)
corner, side = -2.1 - 1.35j, 2.7
view = np.array((corner, side / options.size, options.size), kernels.window)
area = kernels.escape(image.shape, view, steps=2000, image=image)

figure = Figure(figsize=(7, 7), layout="tight")
axes = figure.subplots()
edges = (corner.real, corner.real + side, corner.imag, corner.imag + side)
axes.imshow(np.log1p(np.asarray(image)), extent=edges, origin="lower", cmap="magma")
axes.set(title=f"The Mandelbrot set, on {image.device}", xlabel="Re c", ylabel="Im c")
figure.savefig(options.picture)
print(f"The set's area is about {area:.3f}. The picture is {options.picture}.")
