"""Pictures of the default kit's board, from its Gerbers. It needs gerbv: python -m docs.figures.renders"""

import subprocess
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageOps

from docs.figures.redraw import DOCS
from hw.kit.layout import Layout
from hw.kit.measures import Measures

_DOTS_PER_INCH, _INCH = 300, 25.4
_DOTS_PER_MM = _DOTS_PER_INCH / _INCH


def render(gerbers: Path, layout: Layout, side: str) -> Image.Image:
    def plotted(name: str) -> Image.Image:
        window = f"{layout.width / _INCH:.3f}x{layout.depth / _INCH:.3f}"
        command = ["gerbv", "-xpng", f"-D{_DOTS_PER_INCH}", "-B0", "-O0x0", f"-W{window}", "-f#ffffffff"]
        (layer,) = gerbers.glob(f"*-{name}.*")
        subprocess.run([*command, "-o", gerbers / "layer.png", layer], check=True, capture_output=True)
        return Image.open(gerbers / "layer.png").convert("L")

    picture = Image.new("RGB", plotted("Edge_Cuts").size, "white")
    for corners, colour in [
        (layout.outline, "#0d4024"),
        *((hole.corners, "white") for hole in layout.milled_holes),
    ]:
        ImageDraw.Draw(picture).polygon([(x * _DOTS_PER_MM, y * _DOTS_PER_MM) for x, y in corners], colour)
    layers = {f"{side}_Cu": "#1f7a45", f"{side}_Mask": "#e0c068", f"{side}_SilkS": "white"}
    for name, colour in (layers | {"PTH": "#111", "NPTH": "white"}).items():
        picture.paste(colour, mask=plotted(name))
    return (ImageOps.mirror(picture) if side == "B" else picture).reduce(2).quantize(32)


if __name__ == "__main__":
    with TemporaryDirectory() as folder, zipfile.ZipFile(DOCS.parent / "hw/kit/5x5/gerbers.zip") as archive:
        archive.extractall(folder)
        for letter, word in (("F", "top"), ("B", "bottom")):
            render(Path(folder), Layout(Measures()), letter).save(
                DOCS / f"images/kit-{word}.png", optimize=True
            )
