"""Put the public data of sources.tsv in a folder: download.py FOLDER [MIRROR]."""

import csv
import hashlib
import sys
from pathlib import Path
from urllib.request import urlopen


def checksum(data):
    return hashlib.sha256(data).hexdigest()


def obtain(source, mirror):
    address = Path(mirror, source["path"]).resolve().as_uri() if mirror else source["url"]
    try:
        with urlopen(address, timeout=30) as response:
            data = response.read()
    except OSError as error:
        advice = "check MIRROR" if mirror else "if you are offline, use make data MIRROR=DIR"
        sys.exit(f"make data: cannot get {address} ({getattr(error, 'reason', error)}); {advice}")
    if checksum(data) != source["sha256"]:
        sys.exit(f"make data: {address} does not have the pinned checksum; get an unchanged copy")
    return data


def main(folder, mirror=None):
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as sources:
        for source in csv.DictReader(sources, delimiter="\t"):
            target = Path(folder, source["path"])
            if not target.exists() or checksum(target.read_bytes()) != source["sha256"]:
                data = obtain(source, mirror)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
