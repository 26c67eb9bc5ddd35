"""Print a LaTeX document of every table and figure in a folder: gather.py FOLDER."""

import sys
from pathlib import Path

PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=12mm]{geometry}
\usepackage{graphicx}
\setlength{\parindent}{0pt}
\setlength{\tabcolsep}{3pt}
\pagestyle{empty}
\begin{document}"""
BLOCK = r"\begin{minipage}{\textwidth}\section*{FILE}BODY\end{minipage}\par\bigskip"
LAYOUTS = {
    ".tex": r"{\scriptsize\input{FILE}}",
    ".pdf": r"\includegraphics[width=\textwidth,height=0.85\textheight,keepaspectratio]{FILE}",
}


def main(folder):
    print(PREAMBLE)
    paths = [path for path in Path(folder).iterdir() if path.suffix in LAYOUTS]
    for path in sorted(paths, key=lambda path: (path.stem, path.suffix == ".pdf")):
        if path.stem != "all":
            print(BLOCK.replace("BODY", LAYOUTS[path.suffix]).replace("FILE", path.name))
    print(r"\end{document}")


if __name__ == "__main__":
    main(*sys.argv[1:])
