"""What a site publishes about its own pages and symbols: its generator's index, sitemaps, llms.txt, navigation.

`find_site` tells from any page where its site begins. `list_site` reads the site's files, and says which it still
needs, for the caller to fetch. Scripts are searched as text, and never run.
"""

from extractors.indexes._files import File, FilesWanted
from extractors.indexes._listing import find_site, list_details, list_members, list_site
from extractors.indexes._model import Kind, MapEntry, Site, SiteListing, page_identity, split_anchor

__all__ = [
    "File",
    "FilesWanted",
    "Kind",
    "MapEntry",
    "Site",
    "SiteListing",
    "find_site",
    "list_details",
    "list_members",
    "list_site",
    "page_identity",
    "split_anchor",
]
