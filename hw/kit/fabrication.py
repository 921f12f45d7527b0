"""Has KiCad check a saved board, and plot it for a fabricator."""

import re
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pcbnew

from hw.kit import kicad

_LAYERS = "F.Cu In1.Cu In2.Cu B.Cu F.Paste F.Mask B.Mask F.SilkS B.SilkS Edge.Cuts"
_DATED = re.compile(rb"^.*(CreationDate|Created by KiCad|DRILL file).*\n", re.MULTILINE)


def errors(path: Path) -> list[str]:
    """All that the design-rule check finds, missing connections among it, but for mere warnings."""
    with TemporaryDirectory() as folder:
        report = Path(folder, "report")
        pcbnew.WriteDRCReport(pcbnew.LoadBoard(str(path)), str(report), kicad.MILLIMETRES, True)
        findings = re.findall(r"(?m)^\[.*(?:\n .*)*", report.read_text())
    return [" ".join(found.split()) for found in findings if not re.search(r"(?m)[:;] warning$", found)]


def write_gerbers(path: Path, archive: Path) -> None:
    """The files hold no date, so that the same board always gives the same zip."""
    board = pcbnew.LoadBoard(str(path))
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as packed:
        plotter = pcbnew.PLOT_CONTROLLER(board)
        options = plotter.GetPlotOptions()
        options.SetOutputDirectory(folder)
        options.SetUseAuxOrigin(True)
        options.SetUseGerberProtelExtensions(True)
        options.SetUseGerberX2format(False)
        options.SetIncludeGerberNetlistInfo(False)
        kicad.plot_nothing_but_the_layer(options)
        for layer in _LAYERS.split():
            plotter.SetLayer(board.GetLayerID(layer))
            plotter.OpenPlotfile(layer.replace(".", "_"), pcbnew.PLOT_FORMAT_GERBER, layer)
            plotter.PlotLayer()
        plotter.ClosePlot()
        drills = pcbnew.EXCELLON_WRITER(board)
        drills.SetFormat(True)
        drills.SetOptions(False, False, board.GetDesignSettings().GetAuxOrigin(), False)
        drills.CreateDrillandMapFilesSet(folder, True, False)
        for plotted in sorted(Path(folder).iterdir()):
            entry = zipfile.ZipInfo(plotted.name)
            entry.external_attr = 0o644 << 16
            packed.writestr(entry, _DATED.sub(b"", plotted.read_bytes()), zipfile.ZIP_DEFLATED)
