"""GitHub: its pages, raw files and diffs, and its API only for what those lack."""

import re

from extractors.sites._rule import DocumentSteps, Target
from extractors.sites.github import changes, code, discussions, gists, issues, lists, releases, wikis

# The first segments of GitHub's own pages, which look like owners.
_NOT_OWNERS = (
    "about account advisories apps codespaces collections contact copilot customer-stories education enterprise "
    "enterprises events explore features git-guides issues login marketplace mcp models new newsroom notifications "
    "organizations orgs pricing pulls readme resources search security sessions settings site solutions sponsors "
    "stars team topics trending user-attachments users"
)
_COMMIT = re.compile(r"[\da-f]{7,64}")


def read(target: Target) -> DocumentSteps | None:
    if target.host == "gist.github.com":
        return gists.read(target)
    match target.parts:
        case ("orgs", name, "discussions", number) if number.isdecimal():
            return discussions.read_discussion(target, f"orgs/{name}", number)
        case (owner, name, *rest) if owner.lower() not in _NOT_OWNERS.split():
            return _read_in_repository(target, f"{owner}/{name.removesuffix('.git')}", rest)
    return None


def _read_in_repository(target: Target, repo: str, parts: list[str]) -> DocumentSteps | None:
    match parts:
        case [] if target.query.get("tab", "readme-ov-file") == "readme-ov-file":
            return code.read_repository(target, repo)
        case ["blob", _, _, *_]:
            return code.read_blob(target, repo, tuple(parts[1:]))
        case ["tree", _, *_]:
            return code.read_tree(target, repo, tuple(parts[1:]))
        case ["issues" | "pulls" as kind]:
            return lists.read_issue_list(target, repo, kind)
        case ["issues" | "pull", number] if number.isdecimal():
            return issues.read_issue(target, repo, number)
        case ["pull", number, "files" | "changes"] if number.isdecimal():
            return changes.read_pull_changes(target, repo, number)
        case ["commit", commit] | ["pull", _, "commits" | "changes", commit] if _COMMIT.fullmatch(commit):
            return changes.read_commit(target, repo, commit)
        case ["compare", _, *_] if not parts[-1].endswith((".diff", ".patch")):
            return changes.read_comparison(target, repo, "/".join(parts[1:]))
        case ["commits", *_] if not parts[-1].endswith(".atom"):
            return lists.read_history(target, repo)
        case ["discussions", number] if number.isdecimal():
            return discussions.read_discussion(target, repo, number)
        case ["wiki"]:
            return wikis.read_wiki(target, repo, "Home")
        case ["wiki", name] if not name.startswith("_"):
            return wikis.read_wiki(target, repo, name)
        case ["releases"] if "q" not in target.query:
            return releases.read_releases(target, repo)
        case ["releases", "latest"]:
            return releases.read_release(target, repo, "latest")
        case ["releases", "tag", _, *_]:
            return releases.read_release(target, repo, "tags/" + "%2F".join(parts[2:]))
    return None
