"""The submission of a student whose files and folders the teacher names."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from bw.classroom.downloads.listing import Entry, composed, file_entry, folder_entries, stem_of
from bw.classroom.downloads.loose import files_in, helpers_of, packages_of, source_in
from bw.classroom.downloads.sites import Site, read_names
from bw.classroom.downloads.submissions import Submission, Upload
from bw.referee.lineup import name_to_show
from bw.text.reports import some


def as_one_submission(
    paths: Sequence[Path], student: str, sites: Collection[Site], avoid: Collection[Path]
) -> Submission:
    """With no name for the `student`, the first path gives one."""
    entries: list[Entry] = []
    withheld: set[str] = set()
    for path in paths:
        if os.path.isdir(path):
            entries += folder_entries(path, avoid)
            continue
        entry, beside = _as_it_was_sent(path, sites, avoid)
        own = [entry, *helpers_of(entry, beside, among_classmates=True)]
        entries += [*own, *packages_of(own, path.parent, avoid)]
        imports = (name for each in map(source_in, own) if each for name in each.imports)
        withheld |= {f"{name}.py" for name in imports} & beside.keys()
    doubt = ""
    if withheld := withheld - {entry.name for entry in entries}:
        doubt = f"it imports {some(sorted(withheld))}, perhaps another's: if not, name it too"
    first = Path(os.path.abspath(paths[0]))
    name = name_to_show(student or stem_of(first.name))
    return Submission(Upload(name, str(first.parent), composed(first.name)), entries, doubt)


def _as_it_was_sent(
    path: Path, sites: Collection[Site], avoid: Collection[Path]
) -> tuple[Entry, dict[str, Entry]]:
    """A file and those beside it. If a site named it: the same student's, by their own names."""
    name = composed(path.name)
    entry, beside = file_entry(path, (name,)), files_in(path.parent, avoid)
    _, labels = read_names(beside, sites)
    if name not in labels:
        return entry, {each: beside[each] for each in beside.keys() - labels.keys()}
    sent = sorted(labels.items(), key=lambda item: item[1].sent)
    return entry._replace(parts=(labels[name].file or name,)), {
        label.file: beside[top]._replace(parts=(label.file,))
        for top, label in sent
        if label.key == labels[name].key and label.file
    }
