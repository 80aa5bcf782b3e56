"""The system's DejaVu fonts."""

from pathlib import Path

from harness import found

SANS, SERIF, MONO = (Path(found(f"DejaVu{name}.ttf")) for name in ("Sans", "Serif", "SansMono"))
