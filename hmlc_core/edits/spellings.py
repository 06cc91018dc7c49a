"""How the corrected table and taxonomy write each label."""

from hmlc_core.edits.draft import Draft

__all__ = ["spellings"]


def spellings(draft: Draft) -> list[str]:
    """Each label as the user's table wrote it, unless it was renamed or, being a path, has moved."""
    original = draft.original
    layout = draft.original.layout
    typed = {} if layout is None else layout.spelling
    written = list(draft.labels)
    for column, (label, name) in enumerate(zip(original.labels, original.names, strict=True)):
        if draft.labels[column] == label:
            written[column] = draft.names[column] if typed.get(label) == name else typed.get(label, label)
    if layout is None or not layout.path_separator or original.hierarchy is None:
        return written
    separator = layout.path_separator
    respelt = set[int]()
    for column in sorted(range(len(written)), key=lambda column: len(draft.closed([column]))):
        is_new = column >= len(original.labels)
        before = [] if is_new else original.hierarchy.parents(column).tolist()
        parents = sorted(draft.parents[column], key=lambda parent: (parent not in before, parent))
        is_renamed = is_new or draft.names[column] != original.names[column]
        if is_renamed or parents[:1] != before[:1] or respelt.intersection(parents[:1]):
            step = (draft.names if is_renamed else draft.labels)[column].rpartition(separator)[2]
            written[column] = f"{written[parents[0]]}{separator}{step}" if parents else step
            respelt.add(column)
    return written
