from phonotools.reports.text.tables import Style  # noqa: F401
