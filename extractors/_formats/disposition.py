"""The file name in a `Content-Disposition` header (RFC 6266)."""

from email.message import Message
from email.utils import collapse_rfc2231_value

from extractors._markup import plain
from extractors.text import decode

_LONGEST_HEADER = 2_000
_LONGEST_NAME = 255


def offered_name(header: str) -> str:
    """The name without any folders, or "" if the header gives none."""
    message = Message()
    # A header's bytes arrive as Latin-1, though servers often send UTF-8.
    message["content-disposition"] = decode(header[:_LONGEST_HEADER].encode("latin-1", "replace"), html=False)
    try:
        names = [value for key, value in message.get_params([], "content-disposition") if key == "filename"]
        # `filename*`, which states its encoding, comes last, and is the one to prefer.
        name = collapse_rfc2231_value(names[-1]) if names else ""
    except (ValueError, TypeError):
        return ""
    return plain(name.replace("\\", "/").rpartition("/")[2])[:_LONGEST_NAME]
