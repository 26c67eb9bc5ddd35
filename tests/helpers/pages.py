"""Reading the manual's pages."""

import re

ESCAPES = {r"\-": "-", r"\(aq": "'", r"\(dq": '"', r"\&": "", r"\e": "\\"}


def plain(roff):
    return re.sub(r"\\(\(..|.)", lambda escape: ESCAPES.get(escape[0], escape[0]), roff)


def section(page, title):
    found = re.search(rf"^\.SH {title}\n(.*?)(?=^\.SH|\Z)", page.read_text("utf-8"), re.M | re.S)
    return found[1] if found else ""


def examples(page, title=None):
    """The shell commands of a page, or of one of its sections."""
    text = section(page, title) if title else page.read_text("utf-8")
    return list(map(plain, re.findall(r"^\.EX\n(.*?)^\.EE", text, re.M | re.S)))
