"""Tables and pictures for people.

`show` chooses a report, and each other module here is the report on one kind of input. A report
works out its `contents`, and has them set as `text` or drawn as `pictures`.
"""
