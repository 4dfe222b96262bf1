"""Search engines, remote readers and models: one thin adapter for each, over our own client.

To add one, write the module `NAME` with its `PROVIDER`, and list `NAME` in `reader._settings.providers`.
"""
