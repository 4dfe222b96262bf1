"""Which providers may be used, in which order, and what each still lacks."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from reader._declared import nearest
from reader._errors import ProviderError, UsageError
from reader._providers.call import Provider, key_of
from reader._providers.contract import Role
from reader._settings import Settings, variable_of
from reader._settings.providers import PROVIDER_TABLES

PROVIDERS: tuple[Provider, ...] = tuple(import_module(f"reader._providers.{name}").PROVIDER for name in PROVIDER_TABLES)

_LISTS: dict[Role, str] = {"search": "search_providers", "read": "remote_readers", "answer": "answer_providers"}
_ENABLING_KEYS = ("key", "key_env", "project")


def choose(settings: Settings, role: Role, name: str | None = None, *, by_operator: bool = False) -> list[Provider]:
    """The named provider alone, or else the enabled ones in order. Only the operator may name one that is not."""
    if not name:
        return enabled(settings, role)
    provider = named(name, role)
    if by_operator:
        return [provider]
    if allowed := [each for each in enabled(settings, role) if each.name == provider.name]:
        return allowed
    raise ProviderError(
        f"{provider.name} is not enabled. The operator can add it to {_LISTS[role]} with `reader config set`.",
        "not_configured",
    )


def named(name: str, *roles: Role, where: str = "") -> Provider:
    able = {provider.name: provider for provider in PROVIDERS if set(roles) & set(provider.roles)}
    if provider := able.get(name.strip().lower()):
        return provider
    raise UsageError(f"{where}{name[:40]!r} is not a provider that can {' or '.join(roles)}. {nearest(name, able)}")


def enabled(settings: Settings, role: Role) -> list[Provider]:
    """The operator's list or, without one, the default providers and those that are set up.

    Only its list enables a remote reader.
    """
    listed: tuple[str, ...] = getattr(settings, _LISTS[role])
    if listed or role == "read":
        return list(dict.fromkeys(named(name, role, where=f"In {_LISTS[role]}, ") for name in listed))
    able = [provider for provider in PROVIDERS if role in provider.roles and provider.used != "when_named"]
    has_own_engine = any(provider.stands_alone and _is_set_up(provider, settings) for provider in able)
    chosen = []
    for provider in able:
        if _is_set_up(provider, settings):
            chosen.append(provider)
        elif provider.used == "by_default" and not has_own_engine:
            # A key that merely lies in the environment must not be spent.
            chosen.append(replace(provider, key_variables=()))
    return chosen


def missing(provider: Provider, settings: Settings, role: Role) -> str | None:
    """The step that must be taken before `provider` can serve."""
    name = provider.name
    if not provider.url and not settings.url_of(name, ""):
        return f"Set its address with `reader config set {name}.url URL` or {variable_of(f'{name}.url')}."
    variable = getattr(settings.tables.get(name), "key_env", None)
    # Whoever named a variable did not mean to send their queries to the free tier.
    needs_key = role in provider.needs_key or (variable and provider.free_tier and role == "search")
    if needs_key and not key_of(provider, settings):
        # People paste the key itself into key_env, so its value is never repeated.
        place = f"the variable that {name}.key_env names" if variable else provider.key_variables[0]
        return f"Set its key with `reader config set {name}.key KEY`, or in {place}."
    return provider.missing_setup(settings, key_of(provider, settings)) if provider.missing_setup else None


def provider_status(settings: Settings) -> list[dict[str, Any]]:
    """A row for each provider.

    `enabled_for` lists the roles in which it is tried without being named. With `unused_key`, listing it would
    start to spend a key that is not spent now.
    """
    active = {role: {each.name: each for each in enabled(settings, role)} for role in _LISTS}
    rows = []
    for provider in PROVIDERS:
        roles = [role for role in provider.roles if provider.name in active[role]]
        lack = next(filter(None, (missing(provider, settings, role) for role in roles or provider.roles)), None)
        keys_in_use = [key_of(active[role][provider.name], settings) for role in roles]
        rows.append(
            {
                "name": provider.name,
                "roles": list(provider.roles),
                "enabled": bool(roles),
                "enabled_for": roles,
                "ready": lack is None,
                "missing": lack,
                "unused_key": bool(key_of(provider, settings)) and not any(keys_in_use),
            }
        )
    return rows


def _is_set_up(provider: Provider, settings: Settings) -> bool:
    # Moving a hosted provider to a gateway says nothing about wanting to pay for it.
    keys = _ENABLING_KEYS if provider.url else (*_ENABLING_KEYS, "url")
    return any(getattr(settings.tables.get(provider.name), key, None) for key in keys)
