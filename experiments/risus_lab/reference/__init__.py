"""The pages of docs/reference, written from the commands' help, the files' models and docstrings."""

from risus_lab.reference import commands, javascript, keys, notes, python

PAGES = {
    "commands.md": commands.page,
    "keys.md": keys.page,
    "python.md": python.page,
    "javascript.md": javascript.page,
    "files.md": notes.files_page,
    "methods.md": notes.methods_page,
}
