"""Small tables for the reading tests, and a plain view of what was read."""

from mltrees.data.frames import to_frame

WEATHER = """\
outlook,temperature,rain,windy,play
sunny,85,0.5,FALSE,no
sunny,80,1.25,TRUE,no
overcast,83,0,FALSE,yes
rainy,70,12.5,FALSE,yes
rainy,68,7.75,FALSE,yes
rainy,65,20.5,TRUE,no
overcast,64,2,TRUE,yes
sunny,72,0.25,FALSE,no
sunny,69,3.5,FALSE,yes
rainy,75,9,FALSE,yes
sunny,76,4.5,TRUE,yes
overcast,72,1.5,TRUE,yes
"""
ROWS = [line.split(",") for line in WEATHER.splitlines()]


def joined(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def saved(folder, content, name="table.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def columns(data):
    """Each column's values by name, with None for a missing value."""
    frame = to_frame(data).astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def notes(data):
    return " | ".join(data.origin.notes)
