"""The dashboard's CSS, JavaScript and pictures."""

from pathlib import Path

FOLDER = Path(__file__).parent


def text(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")
