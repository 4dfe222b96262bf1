"""Settings: what they are, where they come from, and who may set them."""

from reader._settings.files import APP, edit_user_file, project_file, read_file, user_file
from reader._settings.keys import known_settings, variable_of
from reader._settings.layers import load_settings, sources_stamp, unknown_variables
from reader._settings.model import Settings

__all__ = [
    "APP",
    "Settings",
    "edit_user_file",
    "known_settings",
    "load_settings",
    "project_file",
    "read_file",
    "sources_stamp",
    "unknown_variables",
    "user_file",
    "variable_of",
]
