"""What a commit or a merge request changes."""

from typing import Any

from extractors._formats.writing import Draft, counted
from extractors.sites._diffs import FileDiff, read_diff
from extractors.sites._rule import SourceFailed, Steps
from extractors.sites.gitlab.project import Project


def get_diffs(draft: Draft, project: Project, web_path: str, api_path: str) -> Steps[list[FileDiff]]:
    """The site's own diff is whole, but takes no token. The API leaves out the lines of large files."""
    try:
        return read_diff((yield project.web(web_path)))
    except SourceFailed:
        if not project.has_login:
            raise
    files, cause = yield from project.get_all(api_path)
    if cause and not files:
        raise SourceFailed(cause)
    if cause:
        draft.omit(f"Only the first {counted(len(files), 'changed file')} are shown, because {cause}.")
    return [_file_of(file) for file in files]


def _file_of(file: dict[str, Any]) -> FileDiff:
    if file["renamed_file"]:
        status = f"renamed from {file['old_path']}"
    else:
        status = "added" if file["new_file"] else "removed" if file["deleted_file"] else "modified"
    # Older versions mark a large file only by giving no lines.
    is_unexplained = not file["diff"] and status == "modified" and file.get("a_mode") == file.get("b_mode")
    is_held_back = file.get("too_large") or file.get("collapsed") or is_unexplained
    return FileDiff(file["new_path"], status, None if is_held_back else file["diff"].strip("\n"))
