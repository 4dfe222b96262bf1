"""GitHub: raw files, and the REST API (docs.github.com/rest) for what only it knows."""

from extractors.sites._rule import DocumentSteps, Target

# The first segments of GitHub's own pages, which look like owners.
_NOT_OWNERS = (
    "about account advisories apps codespaces collections contact copilot customer-stories education enterprise "
    "enterprises events explore features git-guides issues login marketplace mcp models new newsroom notifications "
    "organizations orgs pricing pulls readme resources search security sessions settings site solutions sponsors "
    "stars team topics trending user-attachments users"
)


def read(target: Target) -> DocumentSteps | None:
    from extractors.sites.github import code, discussions, gists, releases

    parts = target.parts
    if target.host == "gist.github.com":
        return gists.read(target)
    if len(parts) < 2 or parts[0].lower() in _NOT_OWNERS.split():
        return None
    repo = f"{parts[0]}/{parts[1].removesuffix('.git')}"
    match parts[2:]:
        case () if target.query.get("tab", "readme-ov-file") == "readme-ov-file":
            return code.read_repository(target, repo)
        case ("blob", _, _, *_):
            return code.read_blob(target, repo, "/".join(parts[3:]))
        case ("tree", _, *_):
            return code.read_tree(target, repo, parts[3:])
        case ("issues" | "pull", number) if number.isdecimal():
            return discussions.read_issue(target, repo, number)
        case ("pull", number, "files" | "changes") if number.isdecimal():
            return discussions.read_changes(target, repo, number)
        case ("releases",) if "q" not in target.query:
            return releases.read_releases(target, repo)
        case ("releases", "latest"):
            return releases.read_release(target, repo, "latest")
        case ("releases", "tag", _, *_):
            return releases.read_release(target, repo, "tags/" + "%2F".join(parts[4:]))
    return None
