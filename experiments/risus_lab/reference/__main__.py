"""What `make reference` runs."""

from pathlib import Path

from risus_gym.base.files import write_files
from risus_lab.reference import PAGES

write_files({Path("docs/reference") / name: write() for name, write in PAGES.items()})
